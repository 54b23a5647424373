import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { seedLongChat } from "../../../e2e/bench/seed.ts";
import { chatting } from "../../../e2e/support/chatting.ts";
import { foyer, openHost, scratchHome, scriptedModel } from "../../../e2e/support/host.ts";
import { stagedServer } from "../../../e2e/support/staged.ts";
import { textOf } from "../../../shared/chat.ts";

function withTexts(texts: string[]) {
  const { store } = openHost(scratchHome());
  const chatId = store.chats.create("Title");
  store.turns.begin(chatId);
  const add = (text) =>
    store.messages.save({
      ...store.messages.draft(store.turns.current(chatId), "user"),
      parts: [{ type: "text", text }],
    });
  for (const text of texts) add(text);
  const found = async (query) => (await store.search.everywhere(query)).hits.map(({ snippet }) => snippet.match);
  return { store, chatId, add, found };
}

async function withResult(reply: string, script: object[]) {
  const home = scratchHome();
  home.setServers({ logs: stagedServer(home.path, "logs", { tools: [{ name: "read", reply }] }).entry });
  const model = await scriptedModel(home, [{ calls: [{ name: "logs__read", arguments: {} }] }, ...script]);
  const host = openHost(home, { allowed: ["*"] });
  return { home, host, model, ...chatting(host) };
}

test("a search takes prefixes, punctuation, accents and Chinese as text", async () => {
  const { found } = withTexts([
    "The connection pool isn’t NEAR full: see ENG-101 and user_id",
    "pool connection",
    "Le café de Nguyễn, re\u0301sume\u0301",
    "数据库的连接超时了Postgres",
    "C++ is 100% 👍️fine, a => b",
    "plain c",
  ]);
  const expected = {
    conn: ["connection", "connection"],
    '"conn"': [],
    '"connection pool"': ["connection pool"],
    "full conn": ["connection"],
    "NEAR(": ["NEAR"],
    "isn't": ["isn’t"],
    '"eng-10': ["ENG-101"],
    "user_id:": ["user_id"],
    CAFE: ["café"],
    nguyen: ["Nguyễn"],
    résumé: ["résumé"],
    连接: ["连接"],
    接连: [],
    库: ["库"],
    postgres: ["Postgres"],
    "c++": ["C++"],
    "100%": ["100%"],
    "👍": ["👍"],
    "=>": ["=>"],
    fine: ["fine"],
    '* " -': [],
  };
  for (const [query, matches] of Object.entries(expected)) expect(await found(query), query).toEqual(matches);
  await expect(found("x".repeat(501))).rejects.toThrow("up to 500 characters");
});

test("any text can be searched for, and find then finds it", async () => {
  const { store, chatId, add, found } = withTexts([]);
  const piece = fc.oneof(fc.string({ maxLength: 4 }), fc.constantFrom("连", "é", "😀", '"', " OR ", "ß", "я", "\n"));
  const texts = fc.array(piece, { maxLength: 6 }).map((pieces) => `word ${pieces.join("")}`);
  await fc.assert(
    fc.asyncProperty(texts, async (text) => {
      add(text);
      const { id } = store.messages.head(chatId);
      expect((await store.search.everywhere(text)).hits[0].messageId).toBe(id);
      expect((await store.search.inChat(chatId, text)).matches[0].messageId).toBe(id);
    }),
    { seed: 1 },
  );
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: "binary" }), async (query) => Array.isArray(await found(query))),
    { seed: 1 },
  );
});

test("a long text is searched up to its limit, and gives one hit", async () => {
  const { found } = withTexts([`${"filler ".repeat(280_000)}inside ${"filler ".repeat(10_000)}beyond`]);
  expect([await found("filler"), await found("inside"), await found("beyond")]).toEqual([["filler"], ["inside"], []]);
});

test("search covers results, titles and other branches, and find only the current branch", async () => {
  const { home, host, say, paused } = await withResult("a deadlock on orders", [
    { text: "Walrus." },
    { text: "Otter, otter." },
  ]);
  const { search, chats } = host.store;
  const { chat, messages } = await say("Why");
  host.api.chats.retry({ chatId: chat.id, messageId: messages[2].id });
  await paused(chat.id);
  chats.rename(chat.id, " Night\nshift ");
  const hits = async (query) => (await search.everywhere(query)).hits;
  expect(await hits("deadl")).toMatchObject([{ messageId: messages[1].id, origin: "read", isOnOtherBranch: false }]);
  expect(await hits("walrus")).toMatchObject([{ messageId: messages[2].id, isOnOtherBranch: true }]);
  expect(await hits("night")).toMatchObject([{ messageId: null, title: "Night shift" }]);
  expect(await hits("why")).toMatchObject([{ messageId: messages[0].id }]);
  expect((await search.inChat(chat.id, "walrus")).matches).toEqual([]);
  expect((await search.inChat(chat.id, "tte")).matches.map(({ nth }) => nth)).toEqual([1, 0]);
  expect((await foyer(home, ["chats", "--search", "Deadlock", "--json"])).json).toMatchObject([
    { id: chat.id, snippet: "a deadlock on orders" },
  ]);
});

test("pages around a hit join up with those before and after it", async () => {
  const home = scratchHome();
  const chatId = await seedLongChat(home.path, 130);
  const { store, api } = openHost(home);
  const [hit] = (await store.search.everywhere('"Message 40"')).hits;
  let page = api.chats.page(chatId, { around: hit.messageId });
  const all = [...api.chats.page(chatId, { before: page.messages[0].id }).messages, ...page.messages];
  while (page.hasLater) {
    page = api.chats.page(chatId, { after: all.at(-1).id });
    all.push(...page.messages);
  }
  expect(all.map(({ parts }) => Number(textOf(parts).match(/\d+/)))).toEqual(
    Array.from({ length: 130 }, (_, index) => index + 1),
  );
});

test("deleting stops the turn and can be undone; then the text leaves the files and the audit row stays", async () => {
  const { home, host, model } = await withResult("zqresult", [{ text: "zqanswer", hold: new Promise(() => {}) }]);
  const { store, housekeeping, api } = host;
  const { id } = await api.chats.send({ chatId: null, text: "zqquestion", attachments: [] });
  await expect.poll(() => host.runner.streamingMessage(id)?.parts[0]?.text).toBe("zqanswer");
  const count = async () => [store.chats.list().length, (await store.search.everywhere("zq")).hits.length];
  const onDisk = () =>
    readdirSync(home.path)
      .filter((name) => name.startsWith("foyer.db"))
      .flatMap((name) => readFileSync(join(home.path, name), "latin1").match(/q(question|answer|result)/g) ?? []);

  await housekeeping.deleteChat(id);
  await expect.poll(() => model.aborted).toBe(1);
  expect(await count()).toEqual([0, 0]);
  await store.trash.empty(Date.now() - 60_000);
  housekeeping.restoreChat(id);
  expect(await count()).toEqual([1, 4]);
  expect(onDisk()).toContain("qanswer");

  await housekeeping.deleteChat(id);
  await store.trash.empty(Date.now());
  expect(() => housekeeping.restoreChat(id)).toThrow("already been erased");
  expect(onDisk()).toEqual([]);
  expect(store.calls.audit({ search: "" })).toMatchObject([{ chat: null, tool: "read", status: "succeeded" }]);
});
