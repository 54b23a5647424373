import { expect, test } from "vitest";
import { resultIdsIn } from "../../../../e2e/support/chat-request.ts";
import { chatting } from "../../../../e2e/support/chatting.ts";
import { foyer, openHost, scratchHome, scriptedModel, spawnFoyer } from "../../../../e2e/support/host.ts";
import { scripting } from "../../../../e2e/support/scripting.ts";
import { sqlProcesses } from "../../../../e2e/support/sql.ts";
import { stagedServer } from "../../../../e2e/support/staged.ts";

const ENDLESS = "SELECT sum(hash(range)) FROM range(1e15::BIGINT)";
const step = (name, values = {}) => ({ calls: [{ name, arguments: values }] });

function homeWithServers() {
  const home = scratchHome();
  const server = (name, reply) =>
    stagedServer(home.path, name, { tools: [{ name: "get", reply }, { name: "put" }] }).entry;
  home.setServers({ db: server("db", "id;buyer\n7;ann\n8;bo"), logs: server("logs", "10:00 order 7 key-4711") });
  return home;
}

test("a query's rows are a result, whose text is marked as from each of its servers", async () => {
  const home = homeWithServers();
  const join = "SELECT buyer || '@example.com' AS mail, upper(line[15:] || 'x') AS key FROM o, l WHERE id = 7";
  const model = await scriptedModel(home, (request, at) => {
    const [o, l, , joined] = resultIdsIn(request);
    return [
      step("db__get"),
      step("logs__get"),
      step("query_results", { sql: "SELECT name FROM o", tables: { o } }),
      step("query_results", { sql: join, tables: { o, l } }),
      step("query_results", { sql: "SELECT key || '9' AS longer FROM j", tables: { j: joined } }),
      step("db__put", { note: "KEY-4711X9" }),
    ][at];
  });
  const host = openHost(home, { allowed: ["db/get", "logs/get"] });
  const { say, decide } = chatting(host);
  let { waiting } = await say();
  if (waiting[0].tool === "get") ({ waiting } = await decide(waiting[0].id));
  expect(model.results().slice(2)).toEqual([
    expect.stringMatching(/reported an error.*o\(id BIGINT, buyer VARCHAR\)/s),
    expect.stringContaining('[{"mail":"ann@example.com","key":"KEY-4711X"}]'),
    expect.stringContaining('[{"longer":"KEY-4711X9"}]'),
  ]);
  expect(host.api.calls.review(waiting[0].id).marks).toEqual([{ text: "KEY-4711X9", source: "logs" }]);
});

test("compute: false takes the tool out of the next turn, and refuses it in this one", async () => {
  const home = homeWithServers();
  const script = [
    step("db__get"),
    step("query_results", { sql: "SELECT 1", tables: {} }),
    { text: "." },
    { text: "." },
  ];
  const model = await scriptedModel(home, script);
  const host = openHost(home);
  const { say, decide } = chatting(host);
  const { chat, waiting } = await say();
  host.api.settings.update({ compute: false });
  await decide(waiting[0].id);
  expect(model.results()[1]).toContain("switched off");
  await say("Again", chat.id);
  const offers = model.requests.map(({ tools }) => tools.some((it) => it.function.name === "query_results"));
  expect(offers).toEqual([true, true, true, false]);
});

test("compute: false ends a script that waits, after the call that the person allows", async () => {
  const { host, model, say, decide, sent } = await scripting('for (const n of [1, 2]) await call("box__put", { n })');
  const { waiting } = await say();
  host.api.settings.update({ compute: false });
  await decide(waiting[0].id, { action: "allow", scope: "script" });
  expect(sent()).toEqual([{ n: 1 }]);
  expect(model.results()[0]).toMatch(/switched off.*Call 1: box__put succeeded/s);
});

test("a query dies with a Foyer that is killed, and its call then says so", async () => {
  const home = homeWithServers();
  const queries = ["SELECT 1", ENDLESS].map((sql) => step("query_results", { sql, tables: {} }));
  const model = await scriptedModel(home, [...queries, { text: "Sorry." }]);
  const { child, finished } = spawnFoyer(home, ["run", "Go"]);
  const { store } = openHost(home);
  const calls = () => store.chats.latestIn(null, 1).flatMap(({ id }) => store.calls.ofChat(id));
  await expect.poll(() => calls().map(({ status }) => status)).toEqual(["succeeded", "running"]);
  expect(sqlProcesses(home.path)).toHaveLength(1);
  child.kill("SIGKILL");
  await finished;
  await expect.poll(() => sqlProcesses(home.path)).toEqual([]);
  await foyer(home, ["run", "Go on", "--chat", calls()[0].chatId]);
  expect(calls()[1]).toMatchObject({ status: "cancelled", problem: { message: "Stopped before it finished." } });
  expect(model.results()[1]).toContain("Stopped before it finished.");
});
