// What a user does and sees in VS Code's page.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 30_000;
const QUIET_MS = 2000;

export let page;

export async function openPage(browser) {
  page = await browser.newPage({ viewport: { width: 1300, height: 500 } });
  page.setDefaultTimeout(PATIENCE_MS);
}

export const pause = () => sleep(QUIET_MS);

export async function until(holds) {
  for (const deadline = Date.now() + PATIENCE_MS; !(await holds()); await sleep(100)) {
    assert(Date.now() < deadline, `gave up waiting for ${holds}`);
  }
}

export const press = (key) => page.keyboard.press(key);
export const has = (text) => until(async () => (await lines()).some((line) => line.includes(text)));
export const shown = (text) => until(async () => (await decorations()).includes(text));
const spaced = (text) => text.replaceAll("\u00a0", " ");

export async function lines() {
  const texts = await page.$$eval(".editor-instance .view-line", (all) =>
    all.sort((a, b) => a.offsetTop - b.offsetTop).map((line) => line.textContent),
  );
  return texts.map(spaced);
}

async function decorations() {
  const texts = await page.$$eval(".editor-instance .view-line span", (all) =>
    all.map((span) => getComputedStyle(span, "::after").content),
  );
  return spaced(texts.join("\n"));
}

export async function quiet() {
  await until(async () => !(await decorations()).includes("Tab to"));
  await pause();
  assert.doesNotMatch(await decorations(), /Tab to/);
}

export async function status(hasText) {
  const item = page.locator(".statusbar-item", { hasText }).first();
  await item.waitFor();
  return item;
}

async function pick(typed, option) {
  await press("F1");
  await page.locator(".quick-input-box input").fill(typed);
  await page.locator(".quick-input-list .monaco-list-row.focused", { hasText: option }).waitFor();
  await press("Enter");
}

export const run = (command) => pick(`>${command}`, command);
export const goTo = (line, column) => pick(`:${line}:${column}`, `line ${line}`);

export async function open(file) {
  await pick(file, file);
  await page.locator(`.editor-instance .monaco-editor.focused[data-uri$="${file}"]`).waitFor();
}

export async function retype(line, column, old, word) {
  await goTo(line, column);
  for (const _ of old) await press("Delete");
  await page.keyboard.type(word, { delay: 60 });
}

export async function jumpAndAccept(result) {
  await pause(); // A suggestion may be for a word that was half typed.
  await shown("Tab to jump");
  await press("Tab");
  await shown("Tab to accept");
  await press("Tab");
  await has(result);
}
