// The status bar item.

import * as vscode from "vscode";

export class Status {
  private readonly item = vscode.window.createStatusBarItem(vscode.StatusBarAlignment.Right);

  starting(): void {
    this.show("$(loading~spin) Reactor", "Reactor is starting.", "reactor.restart");
  }

  ready(): void {
    this.show("$(sparkle) Reactor", "Click to snooze.", "reactor.snooze");
  }

  snoozed(until: number): void {
    const time = new Date(until).toLocaleTimeString(vscode.env.language, { timeStyle: "short" });
    this.show(`$(bell-slash) Reactor snoozed until ${time}`, "Click to wake.", "reactor.snooze");
  }

  stopped(reason: string): void {
    this.show("$(error) Reactor stopped", `${reason}\nClick to restart.`, "reactor.restart");
  }

  dispose(): void {
    this.item.dispose();
  }

  private show(text: string, tooltip: string, command: string): void {
    Object.assign(this.item, { text, tooltip, command }).show();
  }
}
