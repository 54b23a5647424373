import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { electronRuntime } from "../../scripts/electron-runtime.js";
import { fromRoot, root } from "../../scripts/paths.js";
import { expect, test } from "../support/app.ts";
import { nodeEntry, readCalls } from "../support/servers.ts";
import { stagedServer } from "../support/staged.ts";
import { databaseBytes, makeReadOnly, unprivileged } from "./constraints.ts";
import { unrulyServer } from "./unruly-server.ts";

/** Gives the exit code and output, whatever they are. */
function run([command, ...args]: string[], env: object) {
  const ran = promisify(execFile)(command, args, { env: { ...process.env, ...env }, timeout: 50_000 });
  return ran.then((output) => ({ code: 0, ...output })).catch((failure) => failure);
}

test("a slow list holds up no other, a call approved three times runs once, and a crashed page rejoins its turn", async ({
  foyer,
  model,
}) => {
  const finish = new AbortController();
  model.push(
    { calls: [{ name: "box__write", arguments: {} }] },
    { text: "Halfway there.", hold: once(finish.signal, "abort") },
  );
  const quick = stagedServer(foyer.scratch, "quick", { tools: [], resources: { "quick://note": "" } });
  const box = unrulyServer({ listsAfter: foyer.file("go") }, foyer.file("log"));
  await foyer.launch({ servers: { box, quick: quick.entry }, settings: model.settings });
  await foyer.serversReady(2);
  await foyer.composer.pressSequentially("@note");
  await expect(foyer.page.getByRole("option")).toHaveText([/quick/]);
  await expect(foyer.page.getByRole("region", { name: "Servers that are left out" })).toContainText("box: It has not");
  writeFileSync(foyer.file("go"), "");
  await expect(foyer.page.getByRole("option")).toHaveCount(2);
  await foyer.composer.press("Escape");

  await foyer.send("Write it");
  await expect(foyer.approval).toBeVisible();
  const callId = await foyer.page.evaluate(async () => (await window.foyer.invoke("inbox.get", {})).value.calls[0].id);
  const { command, args, env } = nodeEntry(fromRoot("dist/electron/cli.cjs"), ["approve", callId]);
  const commands = [1, 2].map(() => run([command, ...args], { ...env, FOYER_HOME: foyer.home }));
  // A command may win, and take the button away.
  await Promise.allSettled([foyer.button("Allow once").click({ timeout: 5_000 })]);
  // Whoever loses is told so at once, while the winner's turn is held.
  expect(await Promise.race(commands)).toMatchObject({ code: 1, stderr: expect.stringContaining("already decided") });
  await expect(foyer.log).toContainText("Halfway there.");

  // Playwright gives up on a crashed page, so the new one is read through the main process.
  const page = await foyer.app.evaluateHandle(async ({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    process.kill(webContents.getOSProcessId(), "SIGKILL");
    await new Promise((loaded) => webContents.once("did-finish-load", loaded));
    return webContents;
  });
  const read = `[
    document.querySelector("[role=log]")?.innerText.includes("Halfway there."),
    [...document.querySelectorAll("button")].some((it) => (it.ariaLabel ?? it.innerText) === "Stop"),
  ]`;
  const textAndStop = () => page.evaluate((it, script) => it.executeJavaScript(script), read);
  await expect.poll(textAndStop).toEqual([true, true]);
  finish.abort();
  await expect.poll(textAndStop).toEqual([true, false]);
  await Promise.all(commands);
  expect([readCalls(foyer.file("log")).length, model.requests.length]).toEqual([1, 2]);
});

test("the window names a full disk, a read-only home and a damaged database", async ({ foyer, model }) => {
  test.skip(process.platform !== "linux", "It needs prlimit and setpriv.");
  const finish = new AbortController();
  model.push({ text: "Half", hold: once(finish.signal, "abort") }, { text: "Saved now." });
  await foyer.launch({ settings: model.settings });
  await foyer.send("First");
  await expect(foyer.log).toContainText("Half");
  // A real full disk sends no signal.
  await foyer.app.evaluate(() => void process.on("SIGXFSZ", () => {}));
  const limit = (bytes) => execFileSync("prlimit", [`--pid=${foyer.app.process().pid}`, `--fsize=${bytes}:`]);
  limit(statSync(join(foyer.home, "foyer.db-wal")).size);
  finish.abort();
  const warnings = foyer.page.getByText(/The disk is full/);
  await expect(warnings.first()).toBeVisible();
  await foyer.composer.fill("Second");
  await foyer.composer.press("Enter");
  await expect(foyer.page.getByText(/^Cannot use the chats.*The disk is full/).first()).toBeVisible();
  await expect(foyer.composer).toHaveValue("Second");
  limit("unlimited");
  await foyer.send("Second");
  await foyer.answered("Saved now.");
  await expect(foyer.log).toContainText("First");
  await foyer.quit();

  const { executable, flags } = electronRuntime();
  const window = [executable, ...flags, "-r", fromRoot("e2e/faults/print-error-box.cjs"), root];
  const refusal = (words) => ({ code: 1, stdout: expect.stringMatching(new RegExp(`Foyer cannot start: .*${words}`)) });
  const before = databaseBytes(foyer.home);
  const restore = makeReadOnly(foyer.home);
  const readOnly = await run([...unprivileged, ...window], { FOYER_HOME: foyer.home }).finally(restore);
  expect(readOnly).toMatchObject(refusal("Cannot write in .*FOYER_HOME"));
  expect(databaseBytes(foyer.home)).toBe(before);

  writeFileSync(join(foyer.home, "foyer.db"), Buffer.from(before, "base64").fill(7, 0, 100));
  expect(await run(window, { FOYER_HOME: foyer.home })).toMatchObject(refusal("foyer.db: .*is damaged"));
});
