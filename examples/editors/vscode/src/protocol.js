// Converts between the server's shapes and VS Code's.

const vscode = require("vscode");

/** @typedef {{ line: number, character: number }} Position */
/** @typedef {{ start: Position, end: Position }} Range */
/** @typedef {{ title: string, command: string, arguments: unknown[] }} Command */
/** @typedef {{ insertText: string, command: Command }} Completion */

/**
 * @typedef {object} InlineEdit
 * @property {{ uri: string, version?: number | null }} textDocument
 * @property {Range} range
 * @property {string} text
 * @property {Command} command
 */

/**
 * @typedef {object} Edit
 * @property {vscode.Uri} uri
 * @property {number | null} version It is null for a file that is not open.
 * @property {vscode.Range} range
 * @property {string} text
 * @property {Command} command It reports acceptance, and its title explains the edit.
 */

/** @param {vscode.TextDocument} document */
function identify({ uri, version }) {
  return { uri: `${uri}`, version };
}

/**
 * @param {vscode.Position} position
 * @returns {Position}
 */
function fromPosition({ line, character }) {
  return { line, character };
}

/**
 * @param {InlineEdit} edit
 * @returns {Edit}
 */
function toEdit({ textDocument, range: { start, end }, text, command }) {
  return {
    uri: vscode.Uri.parse(textDocument.uri),
    version: textDocument.version ?? null,
    range: new vscode.Range(start.line, start.character, end.line, end.character),
    text,
    command,
  };
}

/**
 * Makes a message safe for a notification, which would turn `[text](command:...)` into a link.
 * The server's messages may quote a workspace.
 * @param {string} message
 */
function withoutLinks(message) {
  return message.replaceAll("](", "] (");
}

module.exports = { fromPosition, identify, toEdit, withoutLinks };
