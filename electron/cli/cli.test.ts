import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import {
  foyer,
  isRunning,
  oddServer,
  onTerminal,
  scratchHome,
  scriptedModel,
  spawnFoyer,
  startedPids,
} from "../../e2e/support/host.ts";
import { type Script, textOf } from "../../e2e/support/scripted-model.ts";
import { readCalls, stdioFixture } from "../../e2e/support/servers.ts";
import { fromRoot } from "../../scripts/paths.js";

const note = (text: string) => ({ name: "box__write_note", arguments: { text } });

async function setUp(script: Script = [], settings = {}) {
  const home = scratchHome();
  home.setServers({ box: stdioFixture("legacy", { log: home.log }) });
  return { home, model: await scriptedModel(home, script, settings) };
}

test("without a terminal a call waits, and approve and deny finish the turn from other processes", async () => {
  const { home, model } = await setUp([{ calls: [note("a"), note("b")] }, { text: "One saved." }]);
  const run = await foyer(home, ["run", "Save two notes", "--attach", "box/fixture://readme", "--json"]);
  const waiting = (text: string) => ({
    id: expect.any(String),
    server: "box",
    tool: "write_note",
    arguments: { text },
    status: "awaiting_approval",
  });
  expect(run.code).toBe(3);
  expect(run.json).toEqual({
    chat: expect.any(String),
    status: "needs_approval",
    text: "",
    calls: [waiting("a"), waiting("b")],
    error: null,
  });
  expect(textOf(model.requests[0].messages[1])).toContain("fixture://readme");
  expect(readCalls(home.log)).toEqual([]);

  const [a, b] = run.json.calls;
  expect((await foyer(home, ["approve", a.id])).code).toBe(3);
  expect(await foyer(home, ["approve", a.id])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("already decided"),
  });
  const denied = await foyer(home, ["deny", b.id, "--note", "Enough", "--json"]);
  expect(denied).toMatchObject({
    code: 0,
    json: { status: "done", text: "One saved.", calls: [{ status: "succeeded" }, { status: "denied" }] },
  });
  expect(readCalls(home.log)).toEqual([{ tool: "write_note", arguments: { text: "a" } }]);

  expect((await foyer(home, ["chats", "--search", "ONE SAVED", "--json"])).json).toMatchObject([
    { id: run.json.chat, title: "Save two notes" },
  ]);
  expect((await foyer(home, ["chats", "--search", "%", "--json"])).json).toEqual([]);
  const exported = (await foyer(home, ["export", run.json.chat, "--json"])).json;
  expect(exported.contents[exported.calls[0].result.id].blocks).toEqual([{ type: "text", text: "Saved the note: a" }]);
  expect((await foyer(home, ["export", run.json.chat])).stdout).toMatch(
    /^# Save two notes\n.*denied\. Enough.*One saved\.\n$/s,
  );
});

test("on a terminal it shows each call's inputs and asks, and Enter alone decides nothing", async () => {
  const edit = { name: "box__write_note", arguments: { text: "c", edits: [{ old: "a\nb", new: "a\nc" }] } };
  const { home } = await setUp([{ calls: [note("a\u202eb"), edit] }, { text: "Done." }]);
  const terminal = onTerminal(home, ["run", "Go"]);
  await terminal.answer("Allow?", "");
  await terminal.shows("Allow?");
  expect(readCalls(home.log)).toEqual([]);
  await terminal.answer("Allow?", "y");
  await terminal.answer("Allow?", "n");
  expect(await terminal.finished()).toMatch(/"text": "a\\u202eb".*"text": "c".*- b\s+\+ c.*Done\..*--chat \w+ PROMPT/s);
  expect(readCalls(home.log)).toEqual([{ tool: "write_note", arguments: { text: "a\u202eb" } }]);
});

test("--allow lasts for its command alone, and the step limit exits 3", async () => {
  const { home } = await setUp([{ calls: [note("a")] }, { calls: [note("b")] }], { stepLimit: 1 });
  const first = await foyer(home, ["run", "Go", "--allow", "b*/write_*", "--json"]);
  expect(first).toMatchObject({ code: 3, json: { status: "step_limit", calls: [{ status: "succeeded" }] } });
  expect((await foyer(home, ["run", "More", "--chat", first.json.chat, "--json"])).json.status).toBe("needs_approval");
});

test("after SIGKILL no server is left, the call's outcome is unknown, and it is not repeated", async () => {
  const hang = { calls: [{ name: "box__hang", arguments: {} }] };
  const { home, model } = await setUp([hang, hang]);
  home.setServers({
    box: stdioFixture("legacy", { log: home.log }),
    stubborn: oddServer({ stubborn: true }, home.log),
  });
  const { child, finished } = spawnFoyer(home, ["run", "Go", "--allow", "*"]);
  await expect.poll(() => readCalls(home.log)).toHaveLength(1);
  child.kill("SIGKILL");
  await finished;
  await expect.poll(() => startedPids(home.log).map(isRunning)).toEqual([false, false, false]);

  const [{ id }] = (await foyer(home, ["chats", "--json"])).json;
  expect((await foyer(home, ["export", id, "--json"])).json.calls).toMatchObject([{ status: "outcome_unknown" }]);
  expect((await foyer(home, ["run", "Go on", "--chat", id, "--allow", "*", "--json"])).json.status).toBe(
    "needs_approval",
  );
  expect(model.results()[0]).toContain("outcome of this call is unknown");
  expect(readCalls(home.log)).toHaveLength(1);
});

test("Ctrl-C ends the servers before the command exits", async () => {
  const { home } = await setUp([{ calls: [{ name: "box__hang", arguments: {} }] }]);
  const { child, finished } = spawnFoyer(home, ["run", "Go", "--allow", "*"]);
  await expect.poll(() => readCalls(home.log)).toHaveLength(1);
  child.kill("SIGINT");
  expect((await finished).code).toBe(130);
  expect(startedPids(home.log).map(isRunning)).toEqual([false]);
});

test("a pipe is attached, a model's text cannot drive the terminal, and an unreachable model is named", async () => {
  const { home, model } = await setUp([{ text: "a\u001b[2Jb 👩‍💻" }]);
  expect(await foyer(home, ["run", "Hi", "--file", "-"], { input: "A piped line" })).toMatchObject({
    code: 0,
    stdout: "a⟦U+001B⟧[2Jb 👩‍💻\n",
  });
  expect(textOf(model.requests[0].messages[1])).toContain("A piped line");
  await model.close();
  expect(await foyer(home, ["run", "Hi", "--json"])).toMatchObject({
    code: 1,
    json: { status: "failed", error: expect.stringContaining(model.url) },
  });
});

test("servers, tools and call report as documented, and call starts only its own server", async () => {
  const home = scratchHome();
  const other = `${home.log}.other`;
  home.setServers({
    "team/box": stdioFixture("modern"),
    other: oddServer({}, other),
    off: { command: "x", disabled: true },
    gone: { command: "no-such-program", arg: ["x"] },
  });
  const big = await foyer(home, ["call", "team/box/big", '{"bytes":2000000}', "--json"]);
  expect([big.code, big.json.content[0].text.length]).toEqual([0, 2_000_000]);
  expect(startedPids(other)).toEqual([]);
  expect(await foyer(home, ["call", "team/box/fail", "--json"])).toMatchObject({ code: 1, json: { isError: true } });
  expect(await foyer(home, ["call", "team/box/echo", "{}"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("'text'"),
  });

  expect(await foyer(home, ["servers", "--json"])).toMatchObject({
    code: 1,
    json: [
      { name: "team/box", status: "ready", protocol: "2026-07-28", tools: 13, error: null },
      { name: "other", status: "ready", protocol: "2024-11-05", tools: 1 },
      { name: "off", status: "disabled" },
      {
        name: "gone",
        status: "failed",
        error: expect.stringMatching(/"no-such-program" was not found.*Fix: /s),
        warnings: ['"arg" is not read. Did you mean "args"?'],
      },
    ],
  });
  const found = (await foyer(home, ["tools", "--search", "saves note", "--json"])).json;
  expect(found[0]).toMatchObject({
    server: "team/box",
    name: "write_note",
    description: "Saves a note.",
    inputSchema: { type: "object" },
  });
});

test.each([
  [["bogus"]],
  [["run"]],
  [["run", " "]],
  [["run", "x", "--allow", "box"]],
  [["call", "box"]],
  [["call", "box/echo", "{"]],
])("bad usage exits 2: %j", async (args) => {
  expect(await foyer(scratchHome(), args)).toMatchObject({ code: 2, stdout: "", stderr: expect.stringMatching(/\w/) });
});

test("a broken servers.json exits 2 with its place", async () => {
  const home = scratchHome();
  home.write("servers.json", '{\n  "mcpServers": {\n    "a": {} "b": {}\n  }\n}');
  const { code, stderr } = await foyer(home, ["servers"]);
  expect([code, stderr]).toEqual([
    2,
    `foyer: ${home.path}/servers.json, line 3, column 13: A comma is missing before this.\n`,
  ]);
});

test("the launcher's --help names every command", () => {
  const { status, stdout } = spawnSync(process.execPath, [fromRoot("bin/foyer.js"), "--help"], { encoding: "utf8" });
  expect(status).toBe(0);
  for (const command of ["run", "approve", "deny", "servers", "tools", "call", "chats", "export"])
    expect(stdout).toContain(`\n  ${command} `);
});
