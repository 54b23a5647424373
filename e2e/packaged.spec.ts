import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { _electron, expect, test } from "@playwright/test";
import { electronRuntime } from "../scripts/electron-runtime.js";
import { fromRoot } from "../scripts/paths.js";
import { startScriptedModel, textOf } from "./support/scripted-model.ts";

const EXECUTABLE = { darwin: "Foyer.app/Contents/MacOS/Foyer", win32: "Foyer.exe" }[process.platform] ?? "foyer";

const cleanups = [];
test.afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
});

async function packageInto(output) {
  await promisify(execFile)(process.execPath, [fromRoot("scripts/package.js"), "--dir", "--output", output]);
  const unpacked = readdirSync(output).find((name) => /-unpacked$|^mac/.test(name));
  return join(output, unpacked, EXECUTABLE);
}

test("the unpacked build starts the sample servers and calls each of them", async () => {
  test.setTimeout(600_000);
  // Outside the checkout, so that the app cannot lean on its node_modules or its package.json.
  const scratch = mkdtempSync(join(tmpdir(), "foyer packaged "));
  cleanups.push(() => rmSync(scratch, { recursive: true, force: true }));
  const executablePath = await packageInto(join(scratch, "release"));

  const model = await startScriptedModel([
    { calls: [{ name: "tracker__get_issue", arguments: { id: "ENG-101" } }] },
    { calls: [{ name: "logs__search_logs", arguments: { query: "cart=5138" } }] },
    { calls: [{ name: "orders__query", arguments: { sql: "SELECT description FROM migrations" } }] },
    { text: "All three servers answered." },
  ]);
  cleanups.push(model.close);
  const home = join(scratch, "home");
  mkdirSync(home);
  writeFileSync(join(home, "settings.json"), JSON.stringify(model.settings));

  const env = { ...process.env, FOYER_HOME: home };
  const app = await _electron.launch({ executablePath, args: electronRuntime().flags, cwd: scratch, env });
  cleanups.push(() => app.close());
  expect(await app.evaluate(({ app }) => app.isPackaged)).toBe(true);
  const page = await app.firstWindow();

  await page.getByRole("button", { name: /sample workspace/i }).click();
  const statuses = async () => {
    const snapshot = await page.evaluate(() => window.foyer.invoke("app.snapshot", {}));
    return Object.fromEntries(snapshot.value.servers.servers.map(({ name, state }) => [name, state.status]));
  };
  await expect.poll(statuses).toEqual({ tracker: "ready", orders: "ready", logs: "ready" });

  await page.getByRole("textbox", { name: "Message" }).fill("Why does ENG-101 happen?");
  await page.getByRole("textbox", { name: "Message" }).press("Enter");
  for (const tool of ["get_issue", "search_logs", "SELECT description"]) {
    const approval = page.getByRole("dialog", { name: /^Approve/ }).filter({ hasText: tool });
    await approval.getByRole("button", { name: "Allow once" }).click();
  }
  await expect(page.getByRole("log")).toContainText("All three servers answered.");
  const results = model.requests.at(-1).messages.filter(({ role }) => role === "tool");
  expect(results.map(textOf)).toEqual([
    expect.stringContaining("Checkout returns 500 on empty cart"),
    expect.stringContaining("NOT NULL constraint failed"),
    expect.stringContaining("Rebuild orders"),
  ]);

  // The sandbox's keeper and its helpers must be found in the archive too.
  const sandbox = { read: [], write: [], network: [] };
  await page.evaluate((sandbox) => window.foyer.invoke("servers.update", { server: "logs", sandbox }), sandbox);
  expect(readFileSync(join(home, "servers.json"), "utf8")).toContain('"sandbox"');
  await expect.poll(statuses).toEqual({ tracker: "ready", orders: "ready", logs: "ready" });
});
