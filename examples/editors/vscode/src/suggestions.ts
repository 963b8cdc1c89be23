// When to ask for an edit, and what Tab and Esc do with it.

import * as vscode from "vscode";
import { Edit, isServed, Server } from "./server";
import { isAt, isIn, View } from "./view";

/** VS Code reports where a change left the cursor just after it reports the change. */
const CURSOR_LAG_MS = 20;

export class Suggestions {
  private readonly view = new View();
  private readonly listeners: vscode.Disposable[];
  private edit?: Edit;
  private request?: vscode.CancellationTokenSource;
  private timer?: NodeJS.Timeout;
  private jumping = false;
  private applying = false;

  constructor(private readonly server: Server) {
    const { window, workspace } = vscode;
    const redraw = () => this.view.draw(this.edit);
    this.listeners = [
      workspace.onDidChangeTextDocument((event) => this.changed(event)),
      workspace.onDidCloseTextDocument((it) => this.edit && isIn(it, this.edit) && this.clear()),
      window.onDidChangeActiveTextEditor(() => this.jumping || this.refresh()),
      window.onDidChangeTextEditorSelection(redraw),
      window.onDidChangeTextEditorVisibleRanges(redraw),
      window.onDidChangeVisibleTextEditors(redraw),
    ];
  }

  /** Drop what is shown, and ask again. The server waits for the user to pause. */
  refresh(): void {
    this.clear();
    this.timer = setTimeout(() => this.ask(false), CURSOR_LAG_MS);
  }

  async suggest(): Promise<void> {
    await this.ask(true);
    if (!this.edit) vscode.window.setStatusBarMessage("Reactor has nothing to suggest", 3000);
  }

  async jumpOrAccept(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (this.jumping || this.applying) return;
    // The key can arrive before VS Code has learnt that the edit is gone.
    if (!editor || !this.edit) return vscode.commands.executeCommand("tab");
    await (isAt(editor, this.edit) ? this.accept(editor, this.edit) : this.jump(editor, this.edit));
  }

  reject(): void {
    if (this.edit) this.server.reject(this.edit);
    this.clear();
  }

  dispose(): void {
    this.clear();
    vscode.Disposable.from(this.view, ...this.listeners).dispose();
  }

  private changed({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (contentChanges.length && isServed(document)) this.refresh();
  }

  private async ask(explicit: boolean): Promise<void> {
    this.cancel();
    const editor = vscode.window.activeTextEditor;
    if (!editor) return;
    const { token } = (this.request = new vscode.CancellationTokenSource());
    const edit = await this.server.ask(editor, explicit, token);
    if (!token.isCancellationRequested) this.show(edit);
  }

  private async jump(from: vscode.TextEditor, edit: Edit): Promise<void> {
    this.jumping = true;
    try {
      const here = isIn(from.document, edit);
      const editor = here
        ? from
        : await vscode.window.showTextDocument(edit.uri, { preview: false });
      editor.selection = new vscode.Selection(edit.range.start, edit.range.start);
      editor.revealRange(edit.range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
      // An edit for a file on disk may not fit the buffer that was opened from it.
      if (!isIn(editor.document, edit)) await this.ask(true);
    } catch (error) {
      this.clear();
      throw error;
    } finally {
      this.jumping = false;
    }
  }

  private async accept(editor: vscode.TextEditor, edit: Edit): Promise<void> {
    this.applying = true;
    try {
      if (await editor.edit((it) => it.replace(edit.range, edit.text))) {
        this.server.accept(edit);
        const { document } = editor;
        const end = document.positionAt(document.offsetAt(edit.range.start) + edit.text.length);
        editor.selection = new vscode.Selection(end, end);
      }
    } finally {
      this.applying = false;
      this.refresh();
    }
  }

  private clear(): void {
    this.cancel();
    if (this.edit) this.show(undefined);
  }

  private cancel(): void {
    clearTimeout(this.timer);
    this.request?.cancel();
  }

  private show(edit: Edit | undefined): void {
    this.edit = edit;
    void vscode.commands.executeCommand("setContext", "reactor.shown", edit !== undefined);
    this.view.draw(edit);
  }
}
