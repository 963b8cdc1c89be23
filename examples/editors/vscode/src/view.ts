// Draws an edit in place, and points to it from the cursor when it is out of sight.

import * as vscode from "vscode";
import { Edit } from "./server";

const color = (id: string) => new vscode.ThemeColor(id);

export class View {
  private readonly change = vscode.window.createTextEditorDecorationType({
    backgroundColor: color("diffEditor.removedTextBackground"),
    textDecoration: "line-through",
    overviewRulerColor: color("editorOverviewRuler.infoForeground"),
  });
  private readonly addition = vscode.window.createTextEditorDecorationType({
    after: {
      backgroundColor: color("diffEditor.insertedTextBackground"),
      color: color("editor.foreground"),
    },
  });
  private readonly label = vscode.window.createTextEditorDecorationType({
    after: { color: color("editorCodeLens.foreground"), fontStyle: "italic", margin: "0 0 0 3ch" },
  });

  draw(edit: Edit | undefined): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const here = edit && isIn(editor.document, edit) ? [edit] : [];
      const shown = here.map((it) => inWholeWords(editor.document, it));
      editor.setDecorations(this.change, shown.map(removal));
      editor.setDecorations(
        this.addition,
        shown.map((it) => after(it.range.end, it.text)),
      );
      editor.setDecorations(this.label, edit ? labels(editor, edit) : []);
    }
  }

  dispose(): void {
    vscode.Disposable.from(this.change, this.addition, this.label).dispose();
  }
}

export function isIn(document: vscode.TextDocument, edit: Edit): boolean {
  return `${document.uri}` === `${edit.uri}` && document.version === edit.version;
}

/** Whether the user is at the edit and can see it, so that Tab may apply it. */
export function isAt(editor: vscode.TextEditor, edit: Edit): boolean {
  const { line } = editor.selection.active;
  return isInSight(editor, edit) && edit.range.start.line <= line && line <= edit.range.end.line;
}

function isInSight(editor: vscode.TextEditor, edit: Edit): boolean {
  const { line } = edit.range.start;
  return (
    isIn(editor.document, edit) &&
    editor.visibleRanges.some(({ start, end }) => start.line <= line && line <= end.line)
  );
}

function labels(editor: vscode.TextEditor, edit: Edit): vscode.DecorationOptions[] {
  const { line } = edit.range.start;
  const label = (at: number, action: string) => [
    after(editor.document.lineAt(at).range.end, `Tab to ${action} · ${edit.command.title}`),
  ];
  if (editor !== vscode.window.activeTextEditor) return [];
  if (isInSight(editor, edit)) return label(line, isAt(editor, edit) ? "accept" : "jump");
  const place = isIn(editor.document, edit)
    ? `line ${line + 1}`
    : `${vscode.workspace.asRelativePath(edit.uri)}:${line + 1}`;
  return label(editor.selection.active.line, `jump to ${place}`);
}

/** The same edit, widened: a word that is half struck out is hard to read. */
function inWholeWords(document: vscode.TextDocument, edit: Edit): Edit {
  const { start, end } = edit.range;
  if (edit.range.isEmpty && /[\r\n]/.test(edit.text)) return edit;
  const from = document.getWordRangeAtPosition(start)?.start ?? start;
  const to = document.getWordRangeAtPosition(end)?.end ?? end;
  const before = document.getText(new vscode.Range(from, start));
  const behind = document.getText(new vscode.Range(end, to));
  return { ...edit, range: new vscode.Range(from, to), text: before + edit.text + behind };
}

/** A decoration cannot add lines, so the hover has the new text as it will be. */
function removal({ range, text }: Edit): vscode.DecorationOptions {
  const hoverMessage = text ? new vscode.MarkdownString().appendCodeblock(text) : undefined;
  return { range, hoverMessage };
}

function after(position: vscode.Position, text: string): vscode.DecorationOptions {
  const contentText = text
    .replace(/\r\n?|\n/g, "↵")
    .replace(/\t/g, "→")
    .replace(/ /g, "\u00a0");
  return { range: new vscode.Range(position, position), renderOptions: { after: { contentText } } };
}
