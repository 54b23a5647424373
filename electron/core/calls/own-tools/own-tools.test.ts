import { expect, test } from "vitest";
import { chatting } from "../../../../e2e/support/chatting.ts";
import { oddServer, openHost, scratchHome, scriptedModel } from "../../../../e2e/support/host.ts";

async function setUp() {
  const home = scratchHome();
  home.setServers({ odd: oddServer() });
  const search = { name: "search_tools", arguments: { query: "reply" } };
  const model = await scriptedModel(home, [{ calls: [search] }, { text: "Done." }], { toolMode: "search" });
  const host = openHost(home);
  return { host, model, ...chatting(host) };
}

test("Foyer's own tool is committed before it runs, and stays out of the audit trail", async () => {
  const { host, model, say } = await setUp();
  const statuses = [];
  host.events.subscribe((event) => event.type === "call" && statuses.push(event.call.status));
  const { calls } = await say();
  expect(statuses).toEqual(["approved", "running", "succeeded"]);
  expect(calls).toMatchObject([{ origin: { kind: "model" }, target: { kind: "foyer" }, decidedBy: "foyer" }]);
  expect(model.results()[0]).toContain("odd__reply");
  expect(host.api.calls.audit({ search: "" })).toEqual([]);
});

test("Stop ends Foyer's own tool", async () => {
  const { host, model, say } = await setUp();
  host.events.subscribe((event) => event.call?.status === "running" && host.api.chats.stop(event.call.chatId));
  const { chat, calls } = await say();
  expect([chat.status, model.requests.length]).toEqual(["stopped", 1]);
  expect(calls).toMatchObject([{ status: "cancelled", result: null }]);
});

test("closing during Foyer's own tool leaves no call in doubt", async () => {
  const { host, say } = await setUp();
  const ended = Promise.withResolvers();
  host.events.subscribe(({ call }) => {
    if (call?.status === "running") void host.runner.close();
    if (call?.finishedAt) ended.resolve(call);
  });
  await say();
  expect(await ended.promise).toMatchObject({ status: "cancelled", startedAt: null });
});
