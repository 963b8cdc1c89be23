// The connection to `reactor lsp`. It does without vscode-languageclient, which would register the
// server's commands with VS Code, where their names are Copilot's.

import { ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import * as vscode from "vscode";
import { createMessageConnection, MessageConnection } from "vscode-jsonrpc/node";

const REJECT = "github.copilot.didRejectNextEditSuggestionItem";
const SCHEMES = ["file", "untitled", "vscode-notebook-cell"];
const CONTROLS = { onRequest: "on_request", minConfidence: "min_confidence", disabled: "disabled" };
const CAPABILITIES = {
  workspace: { didChangeWatchedFiles: { dynamicRegistration: true } },
  experimental: { inlineEdits: true, crossFileEdits: true, unopenedFileEdits: true },
};
const FILE_EVENT = { created: 1, changed: 2, deleted: 3 };
const EXIT_GRACE_MS = 2000;

type Position = { line: number; character: number };
type Command = { title: string; command: string; arguments: unknown[] };
type InlineEdit = {
  textDocument: { uri: string; version?: number | null };
  range: { start: Position; end: Position };
  text: string;
  command: Command;
};

export interface Edit {
  uri: vscode.Uri;
  /** Null for a file that is not open. */
  version: number | null;
  range: vscode.Range;
  text: string;
  /** Reports acceptance. Its title explains the edit. */
  command: Command;
}

export class Server {
  /** Resolves, with the reason, if the server goes away before it is disposed. */
  readonly lost: Promise<string>;
  private readonly connection: MessageConnection;
  private readonly listeners: vscode.Disposable[] = [];
  private disposed = false;

  static async start(command: string[], cwd: string, log: vscode.OutputChannel): Promise<Server> {
    const child = spawn(command[0], command.slice(1), { cwd, windowsHide: true });
    await once(child, "spawn");
    const server = new Server(child, log);
    try {
      await Promise.race([
        server.initialize(),
        server.lost.then((why) => Promise.reject(Error(why))),
      ]);
    } catch (error) {
      server.dispose();
      throw error;
    }
    return server;
  }

  private constructor(
    private readonly child: ChildProcessWithoutNullStreams,
    private readonly log: vscode.OutputChannel,
  ) {
    child.stderr.setEncoding("utf8").on("data", (text) => log.append(text));
    this.lost = new Promise((resolve) =>
      child.on(
        "close",
        (code, signal) => this.disposed || resolve(`it exited with ${signal ?? code}`),
      ),
    );
    this.connection = createMessageConnection(child.stdout, child.stdin);
    // The server registers only one thing: its wish to hear of changes to all files.
    this.connection.onRequest("client/registerCapability", () => this.watchFiles());
    this.connection.listen();
  }

  async ask(
    { document, selection }: vscode.TextEditor,
    explicit: boolean,
    token: vscode.CancellationToken,
  ): Promise<Edit | undefined> {
    if (!isServed(document)) return;
    const params = {
      textDocument: identify(document),
      position: fromPosition(selection.active),
      context: { triggerKind: explicit ? 1 : 2 },
    };
    const answer = await this.attempt<{ edits: InlineEdit[] }>(() =>
      this.connection.sendRequest("textDocument/copilotInlineEdit", params, token),
    );
    return answer?.edits.map(toEdit)[0];
  }

  accept(edit: Edit): void {
    this.execute(edit.command.command, edit.command.arguments);
  }

  reject(edit: Edit): void {
    this.execute(REJECT, edit.command.arguments);
  }

  snooze(minutes: number): void {
    this.execute("reactor.snooze", [minutes]);
  }

  configure(): void {
    this.notify("workspace/didChangeConfiguration", { settings: { reactor: controls() } });
  }

  dispose(): void {
    this.disposed = true;
    vscode.Disposable.from(...this.listeners, this.connection).dispose();
    this.child.stdin.end(); // The server exits when its input ends.
    setTimeout(() => this.child.kill(), EXIT_GRACE_MS).unref();
  }

  private async initialize(): Promise<void> {
    const { workspace, window } = vscode;
    const folders = workspace.workspaceFolders?.map(({ uri, name }) => ({ uri: `${uri}`, name }));
    await this.connection.sendRequest("initialize", {
      processId: process.pid,
      rootUri: folders?.[0]?.uri ?? null,
      workspaceFolders: folders ?? null,
      capabilities: CAPABILITIES,
    });
    // Not sooner: a refusal to start comes both as a message and as the error of `initialize`.
    this.connection.onNotification("window/showMessage", ({ message }) => {
      void window.showWarningMessage(withoutLinks(message));
    });
    this.notify("initialized", {});
    this.configure();
    workspace.textDocuments.forEach((document) => this.open(document));
    this.listeners.push(
      workspace.onDidOpenTextDocument((document) => this.open(document)),
      workspace.onDidChangeTextDocument((event) => this.change(event)),
      workspace.onDidCloseTextDocument((document) => this.tell("didClose", document)),
      window.onDidChangeActiveTextEditor((it) => it && this.tell("didFocus", it.document)),
    );
  }

  private watchFiles(): void {
    const watcher = vscode.workspace.createFileSystemWatcher("**/*");
    const report = (type: number) => (uri: vscode.Uri) =>
      this.notify("workspace/didChangeWatchedFiles", { changes: [{ uri: `${uri}`, type }] });
    this.listeners.push(
      watcher,
      watcher.onDidCreate(report(FILE_EVENT.created)),
      watcher.onDidChange(report(FILE_EVENT.changed)),
      watcher.onDidDelete(report(FILE_EVENT.deleted)),
    );
  }

  private open(document: vscode.TextDocument): void {
    if (!isServed(document)) return;
    const content = { languageId: document.languageId, text: document.getText() };
    this.notify("textDocument/didOpen", { textDocument: { ...identify(document), ...content } });
  }

  private change({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    const changes = contentChanges.map(({ range, text }) => ({
      range: { start: fromPosition(range.start), end: fromPosition(range.end) },
      text,
    }));
    this.tell("didChange", document, { contentChanges: changes });
  }

  private tell(event: string, document: vscode.TextDocument, more = {}): void {
    if (!isServed(document)) return;
    this.notify(`textDocument/${event}`, { textDocument: identify(document), ...more });
  }

  private execute(command: string, args: unknown[]): void {
    const params = { command, arguments: args };
    void this.attempt(() => this.connection.sendRequest("workspace/executeCommand", params));
  }

  private notify(method: string, params: object): void {
    void this.attempt(() => this.connection.sendNotification(method, params));
  }

  /** A failed message is only logged: `lost` tells the user once. */
  private async attempt<T>(send: () => Promise<T>): Promise<T | undefined> {
    try {
      return await send();
    } catch (error) {
      if (!this.disposed) this.log.appendLine(`${error}`);
    }
  }
}

export function isServed(document: vscode.TextDocument): boolean {
  return SCHEMES.includes(document.uri.scheme);
}

/** Null for one that the user has not set, so that a default does not override the settings file. */
function controls(): object {
  const settings = vscode.workspace.getConfiguration("reactor");
  return Object.fromEntries(
    Object.entries(CONTROLS).map(([setting, control]) => {
      const values = settings.inspect(setting);
      return [control, values?.workspaceValue ?? values?.globalValue ?? null];
    }),
  );
}

/** A notification makes a link of `[text](command:...)`, and a message may quote a workspace. */
export function withoutLinks(message: string): string {
  return message.replaceAll("](", "] (");
}

function identify({ uri, version }: vscode.TextDocument) {
  return { uri: `${uri}`, version };
}

function fromPosition({ line, character }: vscode.Position): Position {
  return { line, character };
}

function toEdit({ textDocument, range: { start, end }, text, command }: InlineEdit): Edit {
  return {
    uri: vscode.Uri.parse(textDocument.uri),
    version: textDocument.version ?? null,
    range: new vscode.Range(start.line, start.character, end.line, end.character),
    text,
    command,
  };
}
