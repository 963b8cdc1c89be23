// Drives the built extension in a real code-server with Chromium, and saves screenshots.
//
//     node tests/editors/drive_vscode.mjs SCREENSHOT_FOLDER
//
// Build the extension first, and have `code-server`, `chromium` and `reactor` on the PATH.
// conda-forge's code-server needs the `node` that comes with it to be first there.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const EXTENSION = path.join(import.meta.dirname, "../../examples/editors/vscode");
const { chromium } = createRequire(path.join(EXTENSION, "package.json"))("playwright-core");
const PATIENCE_MS = 30_000;
const QUIET_MS = 2000;

const reactor = find("reactor");
const home = fs.mkdtempSync(path.join(os.tmpdir(), "reactor-vscode-"));
const screenshots = process.argv[2] ?? fs.mkdtempSync(path.join(os.tmpdir(), "reactor-shots-"));
const project = path.join(home, "shop");
const FILES = {
  "cart.py": `def total(items):
    price = sum(item.cost for item in items)
    tax = price * 0.2
    return price + tax


def receipt(items):
    return f"Due: {total(items)}"
`,
  "checkout.py": `from cart import total\r\n\r\nprint("🛒 é", total([]))\r\n`,
  // A workspace must not be able to choose the program.
  ".vscode/settings.json": JSON.stringify({ "reactor.command": ["chosen-by-the-workspace"] }),
};
const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.quickSuggestions": { other: "off" },
  "extensions.autoCheckUpdates": false,
  "files.autoSave": "off",
};

let page;
let steps = 0;

async function story() {
  await step("a missing program is named", async () => {
    await page.getByText('did not find the program "no-such-reactor"').first().waitFor();
    await status("Reactor stopped");
  });
  await step("the user's setting starts it, and the workspace's is ignored", async () => {
    chooseProgram(reactor);
    await status(/^\s*Reactor$/);
    await run("Notifications: Clear All Notifications");
    await open("cart.py");
  });
  await step("Tab indents when nothing is shown", async () => {
    await goTo(5, 1);
    await press("Tab");
    await until(async () => (await lines())[4] === "    ");
    await press("Control+z");
  });
  await step("an edit is shown in place", async () => {
    await retype(2, 5, "price", "subtotal");
    await shown("Tab to jump · rename price to subtotal");
  });
  await step("Tab jumps", async () => {
    await press("Tab");
    await shown("Tab to accept");
    await has("tax = price * 0.2");
  });
  await step("Tab accepts, and the next edit follows", async () => {
    await press("Tab");
    await has("tax = subtotal * 0.2");
    await shown("Tab to jump");
  });
  await step("a snooze hides it", async () => {
    await (await status("Reactor")).click();
    await page.getByRole("option", { name: "15 minutes" }).click();
    await status("snoozed until");
    await quiet();
  });
  await step("waking brings it back", async () => {
    await (await status("snoozed until")).click();
    await shown("Tab to jump");
  });
  await step("a disabled language gets nothing until the setting goes", async () => {
    configure({ "reactor.disabled": ["python"] });
    await quiet();
    configure({});
    await shown("Tab to jump");
  });
  await step("a higher confidence hides it", async () => {
    configure({ "reactor.minConfidence": 1 });
    await quiet();
    configure({});
    await shown("Tab to jump");
  });
  await step("on request, it waits to be asked", async () => {
    configure({ "reactor.onRequest": true });
    await quiet();
    await run("Reactor: Suggest the Next Edit");
    await shown("Tab to jump");
  });
  await step("Esc rejects", async () => {
    configure({});
    await sleep(QUIET_MS);
    await shown("Tab to jump");
    await press("Escape");
    await quiet();
    await run("Reactor: Suggest the Next Edit");
    await status("nothing to suggest");
    await has("return price + tax");
  });
  await step("an edit in a file that is not open is labelled", async () => {
    await retype(1, 5, "total", "amount_due");
    await jumpAndAccept("{amount_due(items)}");
    await shown("Tab to jump to checkout.py:1");
  });
  await step("Tab opens that file and shows the edit", async () => {
    await press("Tab");
    await has("from cart import total");
    await shown("Tab to accept");
  });
  await step("an edit in another open file is labelled", async () => {
    await press("Tab");
    await has("from cart import amount_due");
    await open("cart.py");
    await shown("Tab to jump to checkout.py:3");
  });
  await step("the rename ends there, with accents and CRLF intact", async () => {
    await jumpAndAccept("amount_due([])");
    await press("Control+s");
    const renamed = FILES["checkout.py"].replaceAll("total", "amount_due");
    await until(() => fs.readFileSync(path.join(project, "checkout.py"), "utf8") === renamed);
  });
  await step("one undo takes back one edit", async () => {
    await press("Control+z");
    await has("total([])");
    await has("from cart import amount_due");
  });
  await step("an untitled buffer gets suggestions", async () => {
    await run("File: New Untitled Text File");
    await pick(">Change Language Mode", "Change Language Mode");
    await page.getByPlaceholder("Select Language Mode").fill("Python");
    await page.locator(".quick-input-list .focused", { hasText: "Python" }).waitFor();
    await press("Enter");
    await page.keyboard.insertText("count = 1\nprint(count)\n");
    await sleep(QUIET_MS);
    await retype(1, 1, "count", "size");
    await jumpAndAccept("print(size)");
  });
  await step("broken settings are explained", async () => {
    write(path.join(project, ".reactor.toml"), "min_confidnce = 1\n");
    await run("Reactor: Restart");
    await page
      .getByText(/Reactor did not start.*min_confidnce/)
      .first()
      .waitFor();
  });
}

async function step(name, act) {
  const file = `${String(++steps).padStart(2, "0")}-${name.toLowerCase().replace(/\W+/g, "-")}.png`;
  try {
    await act();
    console.log(`ok: ${name}`);
  } finally {
    await page.screenshot({ path: path.join(screenshots, file) });
  }
}

async function until(holds) {
  for (const deadline = Date.now() + PATIENCE_MS; !(await holds()); await sleep(100)) {
    assert(Date.now() < deadline, `gave up waiting for ${holds}`);
  }
}

const press = (key) => page.keyboard.press(key);
const has = (text) => until(async () => (await lines()).some((line) => line.includes(text)));
const shown = (text) => until(async () => (await decorations()).includes(text));
const spaced = (text) => text.replaceAll("\u00a0", " ");

async function lines() {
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

async function quiet() {
  await until(async () => !(await decorations()).includes("Tab to"));
  await sleep(QUIET_MS);
  assert.doesNotMatch(await decorations(), /Tab to/);
}

async function status(hasText) {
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

const run = (command) => pick(`>${command}`, command);
const goTo = (line, column) => pick(`:${line}:${column}`, `line ${line}`);

async function open(file) {
  await pick(file, file);
  await page.locator(`.editor-instance .monaco-editor.focused[data-uri$="${file}"]`).waitFor();
}

async function retype(line, column, old, word) {
  await goTo(line, column);
  for (const _ of old) await press("Delete");
  await page.keyboard.type(word, { delay: 60 });
}

async function jumpAndAccept(result) {
  await sleep(QUIET_MS); // A suggestion may be for a word that was half typed.
  await shown("Tab to jump");
  await press("Tab");
  await shown("Tab to accept");
  await press("Tab");
  await has(result);
}

function write(file, text) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

function configure(settings) {
  write(path.join(home, "data/User/settings.json"), JSON.stringify({ ...SETTINGS, ...settings }));
}

function chooseProgram(program) {
  const settings = { "reactor.command": [program, "lsp"] };
  write(path.join(home, "data/Machine/settings.json"), JSON.stringify(settings));
}

function find(program) {
  const places = process.env.PATH.split(path.delimiter).map((it) => path.resolve(it, program));
  return places.find(fs.existsSync) ?? assert.fail(`${program} is not on the PATH`);
}

async function addressOf(server) {
  let output = "";
  server.stdout.on("data", (data) => (output += data));
  const address = () => output.match(/http:\/\/127\.0\.0\.1:\d+/)?.[0];
  await until(address);
  return address();
}

for (const [name, text] of Object.entries(FILES)) write(path.join(project, name), text);
configure({});
chooseProgram("no-such-reactor");
const env = {
  ...process.env,
  XDG_CONFIG_HOME: home,
  XDG_DATA_HOME: home,
  EXTENSIONS_GALLERY: "{}",
};
const password = (env.PASSWORD = crypto.randomUUID());
const folders = ["--user-data-dir", path.join(home, "data")];
const install = ["--install-extension", path.join(EXTENSION, "reactor.vsix")];
execFileSync(find("code-server"), [...folders, ...install], { env });
const flags = ["telemetry", "update-check", "workspace-trust", "proxy"].map(
  (it) => `--disable-${it}`,
);
const server = spawn("code-server", [...folders, ...flags, "--bind-addr", "127.0.0.1:0"], {
  env,
  stdio: ["ignore", "pipe", "inherit"],
});
const exited = once(server, "exit");
let browser;
try {
  browser = await chromium.launch({ executablePath: find("chromium") });
  page = await browser.newPage({ viewport: { width: 1300, height: 500 } });
  page.setDefaultTimeout(PATIENCE_MS);
  const address = await addressOf(server);
  await page.route(
    (url) => url.protocol.startsWith("http") && url.origin !== address,
    (it) => it.abort(),
  );
  await page.request.post(`${address}/login`, { form: { password } });
  await page.goto(`${address}/?folder=${encodeURIComponent(project)}`);
  await story();
} finally {
  console.log(`Screenshots are in ${screenshots}`);
  await browser?.close();
  server.kill();
  await exited;
  fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}
