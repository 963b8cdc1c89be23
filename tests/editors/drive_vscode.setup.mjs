// Takes a new user from `reactor setup vscode` to a completion and a rename, in code-server.
//
//     node tests/editors/drive_vscode.setup.mjs REACTOR
//
// REACTOR is an installed `reactor`. The PATH is as for drive_vscode.mjs, but without `reactor`.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { ghost, goTo, has, jumpAndAccept, lines, open, openPage } from "./drive_vscode.page.mjs";
import { page, press, retype, shown, status, type, until } from "./drive_vscode.page.mjs";

const EXAMPLES = path.join(import.meta.dirname, "../../examples");
const require = createRequire(path.join(EXAMPLES, "editors/vscode/package.json"));
const { chromium } = require("playwright-core");

const home = fs.mkdtempSync(path.join(os.tmpdir(), "reactor-vscode-"));
const project = path.join(home, "demo");
const password = crypto.randomUUID();
const PATH = `${home}${path.delimiter}${process.env.PATH}`;
const env = { HOME: home, PATH, PASSWORD: password, EXTENSIONS_GALLERY: "{}" };
const find = (program) => execFileSync("which", [program], { encoding: "utf8" }).trim();

async function story() {
  await page.locator(".statusbar-item", { hasText: "Reactor" }).waitFor({ timeout: 120_000 });
  await status(/^\s*Reactor$/);
  await open("pricing.py");
  await goTo(10, 1);
  await type("\ndef weight(items):\nreturn sum(item.cents * item.quantity f");
  await ghost("or");
  await press("Tab");
  await until(async () => (await lines()).filter((it) => it.includes("quantity for")).length === 2);
  console.log("ok: Tab took a completion");

  await retype(4, 5, "calc_total", "subtotal");
  await jumpAndAccept("if subtotal(items)");
  await shown("checkout.py");
  await press("Tab");
  await has("def amount_due");
  await shown("Tab to accept");
  await press("Tab");
  await has("import subtotal");
  await jumpAndAccept("return subtotal(cart");
  console.log("ok: Tab took a rename across two files");
}

// conda-forge's code-server keeps extensions in its own folder, and not in the user's home.
const wrapper = `#!/bin/sh\nexec "${find("code-server")}" --extensions-dir ~/extensions "$@"\n`;
fs.writeFileSync(path.join(home, "code-server"), wrapper, { mode: 0o755 });
fs.cpSync(path.join(EXAMPLES, "rename/before"), project, { recursive: true });
execFileSync("git", ["init", "-q", project]);
execFileSync(process.argv[2], ["setup", "code-server"], { env, stdio: "inherit" });
const flags = ["telemetry", "update-check", "workspace-trust", "proxy"].map(
  (it) => `--disable-${it}`,
);
const server = spawn("code-server", [...flags, "--bind-addr", "127.0.0.1:0"], {
  env,
  detached: true,
  stdio: ["ignore", "pipe", "inherit"],
});
const exited = once(server, "exit");
let output = "";
server.stdout.on("data", (data) => (output += data));
const address = () => output.match(/http:\/\/127\.0\.0\.1:\d+/)?.[0];
let browser;
try {
  browser = await chromium.launch({ executablePath: find("chromium") });
  await openPage(browser);
  await until(address);
  await page.route(
    (url) => url.protocol.startsWith("http") && url.origin !== address(),
    (it) => it.abort(),
  );
  await page.request.post(`${address()}/login`, { form: { password } });
  await page.goto(`${address()}/?folder=${encodeURIComponent(project)}`);
  await story();
} catch (error) {
  await page?.screenshot({ path: `${home}.png` });
  console.error(`A screenshot is in ${home}.png`);
  throw error;
} finally {
  await browser?.close();
  process.kill(-server.pid); // Its children outlive a signal to it alone.
  await exited;
  fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}
