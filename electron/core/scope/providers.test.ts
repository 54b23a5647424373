import { join } from "node:path";
import { expect, test } from "vitest";
import { callByHand } from "../../../e2e/support/host.ts";
import { projectHost } from "../../../e2e/support/project.ts";
import { stdioFixture } from "../../../e2e/support/servers.ts";

const WORK = { calls: [{ name: "inside__work", arguments: {} }] };
const QUEUED = { text: "Later", prompt: null, attachments: [], files: [], fromViews: [] };
const REFUSED = 'The project "shop" does not admit the provider';

/** Every way to begin a turn in a chat that has an answer. */
function beginnings({ api }, { chat: { id: chatId }, messages: [asked, answer] }) {
  return [
    () => api.chats.send({ chatId, text: "More", attachments: [] }),
    () => api.chats.edit({ chatId, messageId: asked.id, text: "Other" }),
    async () => api.chats.retry({ chatId, messageId: answer.id }),
    async () => api.chats.resume(chatId),
    async () => api.chats.compact(chatId),
  ];
}

test("a message for a provider that the project does not admit is not stored, and the error names those that it does", async () => {
  const { api, begin, say, cloud } = await projectHost({ shop: { model: undefined, providers: ["local", "lab"] } });
  const advice = `${REFUSED} "cloud". Choose a model of "local" or "lab" in place of cloud/test.`;
  await expect(begin()).rejects.toThrow(advice);
  expect(api.chats.all()).toEqual([]);
  const { chat } = await begin("Go", { model: "local/test" });
  await expect(say("More", chat.id, { model: "cloud/test" })).rejects.toThrow(advice);
  expect(() => api.chats.setModel(chat.id, "cloud/test")).toThrow(advice);
  expect([api.chats.get(chat.id).model, cloud.requests]).toEqual(["local/test", []]);
});

test.each([
  ["no longer admits its provider", ({ editShop }) => editShop({ providers: [] }), REFUSED],
  ["is gone", ({ api }) => api.projects.remove("shop"), 'project, "shop", is gone'],
])("once its project %s, a chat can be read, no turn begins, and a queued message stays", async (_, change, cause) => {
  const host = await projectHost();
  const first = await host.begin();
  change(host);
  for (const begin of beginnings(host, first)) await expect(begin()).rejects.toThrow(cause);
  host.api.drafts.enqueue(first.chat.id, QUEUED);
  await expect
    .poll(() => host.queues.all())
    .toMatchObject([{ messages: [QUEUED], error: expect.stringContaining(cause) }]);
  expect(await host.paused(first.chat.id)).toMatchObject({ chat: { status: "done" }, messages: first.messages });
  expect([host.local.requests.length, host.cloud.requests.length]).toEqual([1, 0]);
});

test.each([
  ["the next step", WORK],
  ["a retry", { status: 429, headers: { "retry-after": "0.01" } }],
  ["a request without what the provider refused", { status: 400, body: "This model does not support tools" }],
])("a limit that tightens during a turn stops %s", async (_, step) => {
  const script = () => {
    editShop({ providers: ["cloud"] });
    return step;
  };
  const { begin, editShop, local, cloud } = await projectHost({ script, shop: { providers: ["local", "cloud"] } });
  const { chat } = await begin();
  expect(chat).toMatchObject({ status: "failed", error: { message: expect.stringContaining(REFUSED) } });
  expect([local.requests.length, cloud.requests.length]).toEqual([1, 0]);
});

test("a summary goes to the project's model, and not to its provider once that is shut out", async () => {
  const { api, begin, say, paused, editShop, local, cloud } = await projectHost();
  const { chat } = await begin();
  api.chats.compact(chat.id);
  expect((await paused(chat.id)).messages.at(-1)).toMatchObject({ role: "note", model: "local/test" });
  await say("More", chat.id);
  api.chats.compact(chat.id);
  editShop({ providers: [] });
  expect((await paused(chat.id)).chat.error.message).toContain(REFUSED);
  expect([local.requests.length, cloud.requests.length]).toEqual([3, 0]);
});

test("a call that waits when its project goes is not lost, and runs once the chat is moved", async () => {
  const rules = [{ action: "ask", server: "inside", tool: "*" }];
  const { api, begin, decide, inside } = await projectHost({ shop: { rules }, script: [WORK, { text: "Done." }] });
  const { chat, waiting } = await begin();
  api.projects.remove("shop");
  api.trust.editRules({});
  await expect(decide(waiting[0].id)).rejects.toThrow("is gone");
  api.projects.moveChat(chat.id, "open");
  api.chats.setModel(chat.id, "local/test");
  expect([(await decide(waiting[0].id)).chat.status, inside.received().length]).toEqual(["done", 1]);
});

/** Accepts every question, and gives the models that were offered. */
function consenting({ events, questions }, beforeAccepting = () => {}) {
  const models = [];
  events.subscribe(({ type, questions: [open] = [] }) => {
    if (type !== "questions" || !open) return;
    if (open.kind === "sampling_request") models.push(open.model);
    beforeAccepting();
    void questions.reply(open.id, { action: "accept" });
  });
  return models;
}

async function withSampler(shop = {}) {
  const host = await projectHost({ shop: { servers: ["box"], ...shop } });
  host.api.servers.saveFile(
    JSON.stringify({ mcpServers: { box: stdioFixture("protocol") } }),
    host.home.read("servers.json"),
  );
  host.local.push({ calls: [{ name: "box__sample", arguments: { text: "Confidential" } }] });
  return host;
}

test("a server that asks for the model during a project's call gets the project's", async () => {
  const host = await withSampler();
  const models = consenting(host);
  expect((await host.begin()).calls).toMatchObject([{ status: "succeeded" }]);
  expect(host.cloud.requests).toEqual([]);
  await callByHand(host, "box", "sample", { text: "Public" });
  expect(models).toEqual(["local/test", "cloud/test"]);
});

test("a limit that tightens while the person is asked keeps a server's request from the provider", async () => {
  const host = await withSampler();
  consenting(host, () => host.editShop({ providers: [] }));
  expect((await host.begin()).calls[0].problem.message).toContain("limit on providers");
  expect([host.local.requests.length, host.cloud.requests.length]).toEqual([1, 0]);
});

test("a request that belongs to no call is held to the limit of every project and moved chat that uses its server", async () => {
  const host = await projectHost();
  const { api, inside, outside, local, cloud } = host;
  const models = consenting(host);
  const answerTo = async (server) => {
    const count = server.answers().length;
    server.change({ tools: [{ name: "work" }], samples: "Confidential" });
    await expect.poll(() => server.answers().length).toBe(count + 1);
    return server.answers().at(-1);
  };
  await api.servers.connectAll();
  local.push(WORK);
  const { chat } = await host.begin();
  expect((await answerTo(inside)).message).toContain("limit on providers");
  api.projects.moveChat(chat.id, null);
  api.projects.remove("shop");
  expect((await answerTo(inside)).message).toContain("limit on providers");
  expect([models, cloud.requests]).toEqual([[], []]);
  expect(await answerTo(outside)).toMatchObject({ content: { text: "Done." } });
});

test("a request on a pipe that could belong to either of two chats gets a model that both admit", async () => {
  const host = await projectHost();
  const { api, home, inside, local, cloud } = host;
  const models = consenting(host);
  const waits = { calls: [{ name: "inside__work", arguments: { waitFor: join(home.path, "never") } }] };
  for (const [index, [model, project]] of [
    [local, "shop"],
    [cloud, undefined],
  ].entries()) {
    model.push(waits);
    await api.chats.send({ chatId: null, project, text: "Go", attachments: [] });
    await expect.poll(() => inside.received().length).toBe(index + 1);
  }
  inside.change({ tools: [{ name: "work" }], samples: "Confidential" });
  await expect.poll(() => inside.answers().length).toBe(1);
  expect([models, cloud.requests.length]).toEqual([["local/test"], 1]);
});
