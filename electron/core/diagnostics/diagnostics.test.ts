import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { foyer, oddServer, openHost, scratchHome, scriptedModel } from "../../../e2e/support/host.ts";
import { LogFile } from "./log-file.ts";
import { diagnosticsReport } from "./report.ts";
import { describeUncaught } from "./wording.ts";

test("the log keeps two bounded files, one line for each entry, and the newest lines in order", async () => {
  const home = scratchHome();
  const log = new LogFile(home.path);
  for (let entry = 0; entry < 1_000; entry++) log.write(`entry ${entry}\nforged ${"x".repeat(5_000)}`);
  const sizes = readdirSync(join(home.path, "logs")).map((name) => statSync(join(home.path, "logs", name)).size);
  expect(sizes).toHaveLength(2);
  expect(Math.max(...sizes)).toBeLessThan(515 * 1_024);
  const entries = (await log.lastLines(250)).map((line) => Number(/\] entry (\d+) forged x+$/.exec(line)?.[1]));
  expect(entries).toEqual(Array.from({ length: 250 }, (_, index) => 750 + index));
});

test("a secret is masked before its line is cut", async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("SOME_TOKEN", "tok-0123456789");
  const log = new LogFile(scratchHome().path);
  log.write(`${"x".repeat(1_990)}tok-0123456789`);
  expect(await log.lastLines(1)).toEqual([expect.stringMatching(/x\[secret\]$/)]);
});

test("an uncaught error keeps its place, and loses the input that it quotes", async () => {
  const error = await Promise.try(() => JSON.parse("my diary\n    at home")).catch((thrown) => thrown);
  expect(error.message).toContain("my diary");
  expect(describeUncaught(error)).toMatch(/^SyntaxError: Unexpected token \[quoted\].* at .*diagnostics\.test\.ts/);
  expect(describeUncaught(error)).not.toMatch(/diary|at home/);
});

test("the log and the report tell of servers and failed turns, with no secret and nothing of the chat", async () => {
  const home = scratchHome();
  home.setServers({
    box: oddServer(),
    literal: { command: "missing-literal-key-1", env: { API_KEY: "literal-key-1" } },
    stored: { command: "missing-${secret:stored}" },
  });
  await scriptedModel(home, [
    { calls: [{ name: "box__reply", arguments: { note: "private argument" } }] },
    { status: 400, body: { error: { message: "Cannot parse: private words" } } },
  ]);
  const host = openHost(home, { allowed: ["*"] });
  await host.secrets.chooseFile();
  await host.secrets.set("stored", "stored-key-2");
  const { id } = await host.api.chats.send({ chatId: null, text: "private words", attachments: [] });
  await host.api.chats.paused(id);
  expect(host.store.chats.get(id).error.message).toContain("private words");

  const report = await diagnosticsReport(host);
  expect(report).toContain("box (stdio, 1 tools): ready on 2024-11-05");
  expect(report).toContain("scripted: openai-compatible");
  for (const text of [report, home.read("logs/foyer.log")]) {
    expect(text.match(/Server box: .*/g)).toEqual(["Server box: connecting", "Server box: ready on 2024-11-05"]);
    for (const name of ["literal", "stored"])
      expect(text).toContain(`Server ${name}: failed at the step "command": The command "missing-[secret]"`);
    expect(text.match(/Turn failed.*/g)).toEqual([
      expect.stringContaining(`${id}, provider: scripted answered with HTTP 400`),
    ]);
    expect(text).not.toMatch(/private (words|argument)|-key-\d/);
  }
});

test("a command logs too, and works when the log cannot be written", async () => {
  const [home, blocked] = [scratchHome(), scratchHome()];
  blocked.write("logs", "A file in the folder's place");
  for (const it of [home, blocked]) {
    it.setServers({ box: oddServer() });
    expect((await foyer(it, ["servers"])).code).toBe(0);
  }
  expect(home.read("logs/foyer.log")).toContain("Server box: ready");
});
