import { expect, test, vi } from "vitest";
import { chatting, ONCE } from "../../../e2e/support/chatting.ts";
import { openHost, scratchHome, scriptedModel } from "../../../e2e/support/host.ts";
import { stagedServer } from "../../../e2e/support/staged.ts";
import { Database } from "../store/database.ts";

const COUNT = 100;
const ROWS_A_CALL = 25;

async function setUp(allowed) {
  const home = scratchHome();
  const box = stagedServer(home.path, "box", { tools: [{ name: "get" }] });
  home.setServers({ box: box.entry });
  const calls = (round) => Array.from({ length: COUNT }, (_, id) => ({ name: "box__get", arguments: { round, id } }));
  await scriptedModel(home, (_request, index) => (index % 2 ? { text: "Done." } : { calls: calls(index) }));
  const host = openHost(home, { allowed });
  return { box, ...host, ...chatting(host) };
}

/** How many rows of calls are read for each call that runs. */
async function rowsRead(work) {
  using all = vi.spyOn(Database.prototype, "all");
  await work();
  return all.mock.results.flatMap(({ value }) => value).filter((row) => "arguments" in row).length / COUNT;
}

test("calls that are decided one by one do not each read all the others", async () => {
  const { box, api, say } = await setUp([]);
  const { chat, waiting } = await say();
  const rows = await rowsRead(async () => {
    for (const { id } of waiting) await api.calls.decide(id, ONCE);
    await api.chats.paused(chat.id);
  });
  expect(box.received()).toHaveLength(COUNT);
  expect(rows).toBeLessThan(ROWS_A_CALL);
});

test("allowed calls do not each read all those of another branch", async () => {
  const { box, api, say, paused } = await setUp(["box/get"]);
  const { chat, messages } = await say();
  const rows = await rowsRead(() => {
    api.chats.retry({ chatId: chat.id, messageId: messages[1].id });
    return paused(chat.id);
  });
  expect(box.received()).toHaveLength(2 * COUNT);
  expect(rows).toBeLessThan(ROWS_A_CALL);
});
