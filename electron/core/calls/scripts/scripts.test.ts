import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, test } from "vitest";
import { ONCE } from "../../../../e2e/support/chatting.ts";
import { foyer, onTerminal } from "../../../../e2e/support/host.ts";
import { scripting, scriptStep } from "../../../../e2e/support/scripting.ts";
import { stagedServer } from "../../../../e2e/support/staged.ts";
import { allowDurations } from "../../../../shared/allowance.ts";
import { batchOf } from "../../../../shared/batch/batch.ts";
import { describeGranted } from "../../../../shared/grants.ts";
import { sourcesIn } from "../../store/sources.ts";

const LOOP = 'for (const n of [1, 2, 3]) await call("box__put", { n });\nreturn "All put"';
const TOGETHER = 'await Promise.all([1, 2, 3].map((n) => call("box__put", { n })))';
const FOR_SCRIPT = { action: "allow", scope: "script" };
const numbers = (sent) => sent().map(({ n }) => n);
const allowing = (...tools) => ({ rules: tools.map((tool) => ({ action: "allow", server: "box", tool })) });

function onDatabase(home, sql) {
  using db = new DatabaseSync(join(home.path, "foyer.db"));
  return db.prepare(sql).all();
}

test("data moves between calls with its digits, and reaches the model at no time", async () => {
  const { host, model, say, home } = await scripting(
    `const { json } = await call("box__get");
     await call("box__put", { n: json[0].id, card: json[0].card });
     console.log("Moved", { rows: json.length });`,
    allowing("put"),
  );
  const { chat } = await say();
  expect(model.results()[0]).toMatch(/Moved \{"rows":1\}$/);
  const [put, get] = host.api.calls.audit({ search: "" });
  expect(JSON.stringify(put.arguments)).toBe('{"n":1834567890123456789,"card":"4111-1111"}');
  expect([put, get]).toMatchObject(Array(2).fill({ madeBy: "script", decidedBy: "rule", status: "succeeded" }));

  home.write("chat.json", [...(await host.api.chats.export(chat.id, "json"))].join(""));
  const copy = await host.api.chats.import(join(home.path, "chat.json"));
  const [script, ...made] = host.store.calls.ofChat(copy.id);
  expect(made).toMatchObject(Array(2).fill({ origin: { ...script.origin, kind: "script", callId: script.id } }));
  expect([...(await host.api.chats.export(chat.id, "markdown"))].join("")).toMatch(/The script called .*box.*put/);
  await say("More", copy.id);
  host.api.chats.compact(chat.id);
  await host.api.chats.paused(chat.id);
  expect(model.requests).toHaveLength(4);
  expect(JSON.stringify(model.requests)).not.toContain("4111");
});

test("an edit is what is sent, a denial throws, and the model hears of both even if the script catches it", async () => {
  const { model, say, decide, sent } = await scripting(
    'for (const n of [1, 2]) await call("box__put", { n }).catch((error) => console.log(error.status));',
  );
  const first = await say();
  expect([first.chat.status, sent()]).toEqual(["needs_approval", []]);
  const second = await decide(first.waiting[0].id, { ...ONCE, editedArguments: '{"n":7}' });
  await decide(second.waiting[0].id, { action: "deny", note: "One is enough" });
  expect(numbers(sent)).toEqual([7]);
  expect(model.results()[0]).toMatch(
    /denied\n.*\n- Call 1: box__put succeeded with arguments that the user edited.*\n- Call 2: .*"One is enough"/,
  );
});

test("a script that fails tells the model its line, and what had been done", async () => {
  const { model, say } = await scripting(
    `await call("box__put", { n: 1 });
     for (const args of [["box__put", { n: "x" }], ["box__gett"], ["read_result"], ["box__other"]])
       await call(...args).catch((error) => console.log(error.message));
     await call("box__broken");`,
    { rules: [...allowing("put", "broken").rules, { action: "deny", server: "box", tool: "other" }] },
  );
  expect((await say()).chat.status).toBe("done");
  const [told] = model.results();
  expect(told).toMatch(
    /No such row\nAt line 4: await call\("box__broken"\);\nIt made 6 calls:\n- Call 1: box__put succeeded/,
  );
  expect(told).toMatch(/invalid arguments.*no tool named "box__gett".*no tool named "read_result".*rules denied/s);
});

test("calls made together are one table, whose other rows outlast a denial", async () => {
  const { host, model, say, decide, sent } = await scripting(TOGETHER);
  const { waiting } = await say();
  expect(new Set(waiting.map(({ id }) => batchOf(host.api.calls.review(id)))).size).toBe(1);
  expect((await decide(waiting[0].id, { action: "deny" })).waiting).toHaveLength(2);
  await decide(waiting[1].id);
  await decide(waiting[2].id);
  expect(numbers(sent)).toEqual([2, 3]);
  expect(model.results()[0]).toMatch(/- Call 1: box__put denied by the user\n- Calls 2-3: box__put succeeded/);
});

test("a script ends only when the calls that it did not await have", async () => {
  const { model, say, decide } = await scripting(
    'const got = []; [1].forEach(async (n) => got.push((await call("box__put", { n })).text)); return got',
  );
  await decide((await say()).waiting[0].id);
  expect(model.results()[0]).toContain('["Done."]');
});

test("a failure that nothing awaits fails a script that has returned", async () => {
  const { model, say } = await scripting(
    'async function main() { await call("box__get"); oops(); await call("box__put") }; main(); return "Finished"',
  );
  expect((await say()).calls[0].status).toBe("failed");
  expect(model.results()[0]).toMatch(/'oops' is not defined.*It made 1 call:\n- Call 1: box__get succeeded/s);
});

test("a long error is masked before it is shortened", async () => {
  const { model, say } = await scripting('throw new Error(("sk-" + "Qz7".repeat(12) + " ").repeat(100))', {
    entry: { env: { API_KEY: `sk-${"Qz7".repeat(12)}` } },
  });
  await say();
  expect(model.results()[0].split("At line")[0]).not.toContain("Qz7");
});

test("only what a script returns is told, not its last value, and a silent one's calls are counted", async () => {
  const { model, say } = await scripting('call("box__get")');
  await say();
  expect(model.results()[0]).toMatch(
    /^The script returned and logged nothing. It made 1 call:\n- Call 1: box__get succeeded/,
  );
  expect(model.results()[0]).not.toContain("4111");
});

test("a script's calls are bound by its chat's project, and a large result reaches it whole", async () => {
  const { home, box, model, open } = await scripting(
    'console.log((await call("box__get")).text.length); await call("far__put")',
    { rules: [{ action: "allow", server: "far", tool: "put" }] },
  );
  const far = stagedServer(home.path, "far", { tools: [{ name: "put" }] });
  box.play({ tools: [{ name: "get", reply: "x".repeat(600_000) }] });
  home.setServers({ box: box.entry, far: far.entry });
  home.write("projects.json", { projects: { shop: { servers: ["box"] } } });
  await open().say("Go", null, { project: "shop" });
  expect(model.results()[0]).toMatch(/no tool named "far__put".*600000$/s);
  expect(far.received()).toEqual([]);
});

test("when a script throws, a call that waits is cancelled, and one that runs is seen to its end", async () => {
  const { home, host, model, say, sent } = await scripting("", allowing("other"));
  const waitFor = join(home.path, "go");
  await say();
  model.push(
    scriptStep(`call("box__put"); call("box__other", ${JSON.stringify({ waitFor })}); await call("box__get"); oops()`),
  );
  host.events.subscribe(({ call }) => call?.status === "cancelled" && home.write("go", ""));
  await say();
  expect(sent()).toEqual([]);
  expect(model.results()[0]).toMatch(/'oops' is not defined.*box__put not sent\n- Call 2: box__other succeeded/s);
});

test("a tool that is allowed for a script is so for no other tool and no later script", async () => {
  const { host, model, say, decide, sent } = await scripting(`${LOOP.split("\n")[0]} await call("box__other")`);
  const { chat, waiting } = await say();
  expect(allowDurations(waiting[0], host.api.calls.review(waiting[0].id))).toContain("script");
  const later = await decide(waiting[0].id, FOR_SCRIPT);
  expect(later.calls.map(({ decidedBy }) => decidedBy)).toEqual([
    "foyer",
    "person",
    "script_grant",
    "script_grant",
    null,
  ]);
  model.push(scriptStep(LOOP));
  expect((await decide(later.waiting[0].id)).waiting).toMatchObject([{ tool: "put", chatId: chat.id }]);
  expect(numbers(sent)).toEqual([1, 2, 3]);
});

test("a tool that is allowed for a script is listed while the script lives, and asks again once revoked", async () => {
  const { host, say, decide, sent } = await scripting(
    'await call("box__put", { n: 1 }); await call("box__other"); await call("box__put", { n: 2 })',
  );
  const { chat, waiting } = await say();
  const listed = () => host.api.grants.of(chat.id).grants.filter(({ origin }) => origin === "chat");
  const other = await decide(waiting[0].id, FOR_SCRIPT);
  expect(listed().map((it) => [describeGranted(it), it.lapsed])).toEqual([
    ["allow box/put for the rest of the script", null],
  ]);
  host.api.grants.revoke(chat.id, [listed()[0].id]);
  const again = await decide(other.waiting[0].id);
  expect([again.waiting[0].tool, numbers(sent), listed()]).toEqual(["put", [1], []]);
  await decide(again.waiting[0].id, FOR_SCRIPT);
  expect([numbers(sent), listed()]).toEqual([[1, 2], []]);
});

test.each([
  ["on production", { entry: { production: true } }],
  ["against an ask rule", { rules: [{ action: "ask", server: "box", tool: "put" }] }],
])("no tool is allowed for a script %s", async (_, setting) => {
  const { host, say, decide, paused } = await scripting(LOOP, setting);
  const { chat, waiting } = await say();
  expect(allowDurations(waiting[0], host.api.calls.review(waiting[0].id))).not.toContain("script");
  if (setting.entry) await expect(decide(waiting[0].id, FOR_SCRIPT)).rejects.toThrow("production");
  await decide(waiting[0].id, setting.entry ? ONCE : FOR_SCRIPT);
  expect((await paused(chat.id)).waiting).toMatchObject([{ arguments: { n: 2 } }]);
});

test("what a script has read counts as read by the chat, and allowing the tool opens no flow", async () => {
  const { home, box, open } = await scripting(`await call("box__get");\n${LOOP.replace("box__", "far__")}`);
  home.setServers({ box: box.entry, far: stagedServer(home.path, "far", { tools: [{ name: "put" }] }).entry });
  const { host, say, decide } = open();
  const { waiting } = await decide((await say()).waiting[0].id, FOR_SCRIPT);
  expect(host.api.calls.review(waiting[0].id)).toMatchObject({ isToolOpen: false, ungrantedSources: ["box"] });
});

test("a script reads and queries its own chat's results, and no other's", async () => {
  const { host, model, say } = await scripting('return (await call("box__get")).id');
  const { chat, calls } = await say();
  const { id } = calls[1].result;
  expect(sourcesIn(host.store.contents.findIn(chat.id, calls[0].result.id).source)).toEqual(["box"]);
  const code = `for (const way of [() => read("${id}").then((it) => it.json), () => sql("SELECT * FROM t", { t: "${id}" })])
    console.log(await way().catch(() => "Refused"))`;
  const row = '[{"id":1834567890123456789,"card":"4111-1111"}]';
  for (const [chatId, told] of [
    [chat.id, row],
    [null, "Refused"],
  ]) {
    model.push(scriptStep(code));
    await say("Go", chatId);
    expect(model.results().at(-1)).toContain(`${told}\n${told}`);
  }
});

test("a script goes on in another process with the same clock, chance and rows, and repeats no call", async () => {
  const { home, say, decide, sent, model } = await scripting(`
    const [{ u }] = await sql("SELECT uuid()::TEXT AS u");
    const mark = [u, Date.now(), Math.random()].join();
    for (const n of [1, 2, 3]) await call("box__put", { n, mark });
    return mark`);
  const { waiting } = await say();
  const second = await foyer(home, ["approve", waiting[0].id, "--json"]);
  expect([second.code, second.json.calls.map(({ status }) => status)]).toEqual([3, ["succeeded", "awaiting_approval"]]);
  // This process still has the script as it was before the other took it on.
  await decide((await decide(second.json.calls[1].id)).waiting[0].id);
  const [{ mark }] = sent();
  expect(sent()).toEqual([1, 2, 3].map((n) => ({ n, mark })));
  expect(model.results()[0]).toContain(mark);
  expect(onDatabase(home, "SELECT 1 FROM scripts UNION SELECT 1 FROM script_requests")).toEqual([]);
});

test("a script that asks for something else the second time fails, and sends nothing more", async () => {
  const { home, host, say, open, sent, model } = await scripting(LOOP);
  const { waiting } = await say();
  await host.close();
  onDatabase(home, "UPDATE calls SET arguments = replace(arguments, '[1, 2', '[5, 2')");
  await open().decide(waiting[0].id);
  expect(numbers(sent)).toEqual([1]);
  expect(model.results()[0]).toMatch(/did not ask for what it had asked for before.*Call 1: box__put succeeded/s);
});

test("Continue takes up a script that Foyer closed on, and the call that was cut off is not sent again unasked", async () => {
  const { home, box, host, model, open } = await scripting(
    `const put = () => call("box__put", { waitFor: "no-such-file" }).catch((error) => console.log(error.status));
     await put(); await put();`,
    allowing("put"),
  );
  const { id } = await host.api.chats.send({ chatId: null, text: "Go", attachments: [] });
  await expect.poll(box.received).toHaveLength(1);
  await host.close();
  const next = open();
  next.host.api.chats.resume(id);
  const { waiting } = await next.paused(id);
  expect(waiting[0].reason).toContain("its outcome is unknown");
  await next.decide(waiting[0].id, { action: "deny" });
  expect(box.received()).toHaveLength(1);
  expect(model.results()[0]).toMatch(/outcome_unknown\ndenied.*Call 1: box__put sent with an unknown outcome/s);
  expect(onDatabase(home, "SELECT 1 FROM scripts")).toEqual([]);
});

test.each([
  ["Stop", ({ chats }, chatId) => chats.stop(chatId)],
  ["a new message", () => {}],
])("%s ends a script that waits, and the model is told what it had done", async (_, act) => {
  const { host, model, say, decide, sent } = await scripting(LOOP);
  const { chat, waiting } = await decide((await say()).waiting[0].id);
  await act(host.api, chat.id);
  await say("Never mind", chat.id);
  await expect(decide(waiting[0].id)).rejects.toThrow("already decided");
  expect(numbers(sent)).toEqual([1]);
  expect(model.results()[0]).toMatch(/^The script was stopped.*Call 1: box__put succeeded.*Call 2: box__put not sent/s);
});

test("a retry ends the script, and asks before its calls are made again. Deleting the chat leaves only the audit", async () => {
  const code = 'await call("box__get"); await call("box__put")';
  const { home, host, model, say, paused } = await scripting(code);
  const { chat, messages, calls } = await say();
  model.push(scriptStep(code));
  host.api.chats.retry({ chatId: chat.id, messageId: messages[1].id });
  expect((await paused(chat.id)).waiting).toMatchObject([{ reason: expect.stringContaining("another branch") }]);
  expect(calls.map(({ id }) => host.api.calls.get(id).status)).toEqual(["cancelled", "succeeded", "cancelled"]);
  await host.api.chats.delete(chat.id);
  await host.store.trash.empty(Date.now());
  expect(onDatabase(home, "SELECT tool FROM calls UNION ALL SELECT id FROM scripts").map(({ tool }) => tool)).toEqual([
    "get",
    "put",
    "get",
  ]);
});

test("the terminal says that a script asks, and offers the tool for the rest of it", async () => {
  const { home, sent } = await scripting(LOOP);
  const terminal = onTerminal(home, ["run", "Go"]);
  await terminal.answer("r = this tool for the rest of this script", "r");
  expect(await terminal.finished()).toMatch(/ {2}\| for \(const n of.*A script asks/s);
  expect(numbers(sent)).toEqual([1, 2, 3]);
});
