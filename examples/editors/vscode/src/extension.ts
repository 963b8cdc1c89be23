// Starts and stops the server, and connects the commands and settings to it.

import * as vscode from "vscode";
import { Server, withoutLinks } from "./server";
import { Status } from "./status";
import { Suggestions } from "./suggestions";

const MINUTE_MS = 60_000;
const SNOOZES = [5, 15, 60].map((minutes) => ({ label: `${minutes} minutes`, minutes }));

export function activate(context: vscode.ExtensionContext): void {
  const { commands, workspace } = vscode;
  const reactor = new Reactor(context.extensionPath);
  context.subscriptions.push(
    reactor,
    commands.registerCommand("reactor.suggest", () => reactor.suggestions?.suggest()),
    commands.registerCommand("reactor.accept", () => reactor.suggestions?.jumpOrAccept()),
    commands.registerCommand("reactor.reject", () => reactor.suggestions?.reject()),
    commands.registerCommand("reactor.snooze", () => reactor.snoozeOrWake()),
    commands.registerCommand("reactor.restart", () => reactor.start()),
    workspace.onDidChangeWorkspaceFolders(() => reactor.start()),
    workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("reactor.command")) void reactor.start();
      else if (event.affectsConfiguration("reactor")) reactor.configure();
    }),
  );
  void reactor.start();
}

class Reactor {
  suggestions?: Suggestions;
  private server?: Server;
  private readonly log = vscode.window.createOutputChannel("Reactor");
  private readonly status = new Status();
  private run = 0;
  private wakeAt = 0;
  private alarm?: NodeJS.Timeout;

  /** `cwd` is never the workspace: Windows would look for the program there first. */
  constructor(private readonly cwd: string) {}

  async start(): Promise<void> {
    this.stop();
    const run = this.run;
    const command = [vscode.workspace.getConfiguration("reactor").get<string[]>("command")!].flat();
    this.status.starting();
    let reason: string;
    try {
      const server = await Server.start(command, this.cwd, this.log);
      if (run !== this.run) return server.dispose();
      this.server = server;
      this.suggestions = new Suggestions(server);
      this.snooze(Math.max(0, this.wakeAt - Date.now()) / MINUTE_MS);
      reason = `Reactor stopped: ${await server.lost}`;
    } catch (error) {
      reason = whyNotStarted(error as NodeJS.ErrnoException, command[0]);
    }
    if (run === this.run) await this.fail(reason);
  }

  configure(): void {
    this.server?.configure();
    this.suggestions?.refresh();
  }

  async snoozeOrWake(): Promise<void> {
    // A click on the status item takes the focus, and with it Tab and Esc.
    await vscode.commands.executeCommand("workbench.action.focusActiveEditorGroup");
    if (this.wakeAt) return this.snooze(0);
    const choice = await vscode.window.showQuickPick(SNOOZES, { title: "Snooze Reactor" });
    if (choice) this.snooze(choice.minutes);
  }

  dispose(): void {
    this.stop();
    vscode.Disposable.from(this.status, this.log).dispose();
  }

  private snooze(minutes: number): void {
    clearTimeout(this.alarm);
    this.wakeAt = minutes && Date.now() + minutes * MINUTE_MS;
    if (!this.server) return;
    this.server.snooze(minutes);
    this.suggestions?.refresh();
    if (!minutes) return this.status.ready();
    this.status.snoozed(this.wakeAt);
    this.alarm = setTimeout(() => this.snooze(0), minutes * MINUTE_MS);
  }

  private async fail(reason: string): Promise<void> {
    this.stop();
    this.status.stopped(reason);
    const message = withoutLinks(reason);
    const choice = await vscode.window.showErrorMessage(message, "Restart", "Settings", "Log");
    if (choice === "Restart") await this.start();
    if (choice === "Log") this.log.show();
    if (choice === "Settings") {
      await vscode.commands.executeCommand("workbench.action.openSettings", "reactor.command");
    }
  }

  private stop(): void {
    this.run++;
    clearTimeout(this.alarm);
    this.suggestions?.dispose();
    this.server?.dispose();
    this.suggestions = this.server = undefined;
  }
}

function whyNotStarted(error: NodeJS.ErrnoException, program: string): string {
  return error.code === "ENOENT"
    ? `Reactor did not find the program "${program}". Run "pipx install ." in reactor's ` +
        `repository, or put the program's full path in the setting reactor.command.`
    : `Reactor did not start: ${error.message}`;
}
