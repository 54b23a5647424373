import { expect, test } from "vitest";
import { openHost, scratchHome, scriptedModel } from "../../../e2e/support/host.ts";
import { textOf } from "../../../e2e/support/scripted-model.ts";

const message = (text: string, more = {}) => ({
  text,
  prompt: null,
  attachments: [],
  files: [],
  fromViews: [],
  ...more,
});

/** A chat whose first answer is still being written, with two messages queued behind it. */
async function setUp(first = {}) {
  const [home, gate] = [scratchHome(), Promise.withResolvers<void>()];
  const model = await scriptedModel(home, (_, step) => ({
    text: "OK",
    ...(step === 0 && { hold: gate.promise, ...first }),
  }));
  const host = openHost(home);
  const { id } = await host.api.chats.send({ chatId: null, text: "First", attachments: [] });
  for (const text of ["Second", "Third"]) host.api.drafts.enqueue(id, message(text));
  await expect.poll(() => model.requests).toHaveLength(1);
  const asked = () => model.requests.map(({ messages }) => textOf(messages.at(-1)));
  return { home, host, api: host.api, id, asked, finish: gate.resolve };
}

const queueOf = ({ drafts }) =>
  drafts.queues().queues.map(({ isLive, messages }) => [isLive, messages.map(({ text }) => text)]);

test("queued messages go one by one, each when the turn before it is done", async () => {
  const { api, asked, finish } = await setUp();
  expect(queueOf(api)).toEqual([[true, ["Second", "Third"]]]);
  finish();
  await expect.poll(asked).toEqual(["First", "Second", "Third"]);
  expect(queueOf(api)).toEqual([]);
});

test("a failed turn holds the queue, also against one more message, until the person sends one", async () => {
  const { api, id, asked, finish } = await setUp({ finishReason: "length" });
  finish();
  await api.chats.paused(id);
  api.drafts.enqueue(id, message("Fourth"));
  expect(queueOf(api)).toEqual([[false, ["Second", "Third", "Fourth"]]]);
  await api.drafts.sendQueued(id, api.drafts.queues().queues[0].messages[1].id);
  await expect.poll(asked).toEqual(["First", "Third", "Second", "Fourth"]);
});

test("after a restart the queue is whole, and held", async () => {
  const { home, host, id, asked } = await setUp();
  await host.close();
  const { api } = openHost(home);
  api.chats.resume(id);
  await api.chats.paused(id);
  expect([queueOf(api), asked().length]).toEqual([[[false, ["Second", "Third"]]], 2]);
});

test("a message that cannot be sent stays, with the reason", async () => {
  const { api, id, finish } = await setUp();
  api.drafts.enqueue(id, message("Fourth", { attachments: [{ server: "gone", uri: "a://b" }] }));
  finish();
  await expect.poll(() => api.drafts.queues().queues[0].error).toMatch(/Cannot attach a:\/\/b/);
  expect(queueOf(api)).toEqual([[false, ["Fourth"]]]);
});
