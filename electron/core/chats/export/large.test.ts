import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { foyer, openHost, scratchHome, spawnFoyer } from "../../../../e2e/support/host.ts";
import { logOf, storeChat } from "../../../../e2e/support/stored-chat.ts";
import { parseJson } from "../../../../shared/json.ts";
import { auditJson, chatJson, exportChat } from "./export.ts";
import { importChat } from "./import-chat.ts";
import { JsonFile } from "./json-file.ts";
import { inChunks, savePieces } from "./pieces.ts";

function setUp() {
  const home = scratchHome();
  const host = openHost(home);
  const db = new DatabaseSync(join(home.path, "foyer.db"), { timeout: 15_000 });
  onTestFinished(() => db.close());
  const rows = () => ["chats", "contents"].map((it) => db.prepare(`SELECT count(*) AS n FROM ${it}`).get().n);
  return { home, host, store: host.store, rows, path: join(home.path, "chat.json") };
}

/** A file that takes several transactions to import. */
async function exported(results = 3) {
  const { store, path } = setUp();
  const file = exportChat(store, await storeChat(store, Array(results).fill(logOf(1e6))));
  writeFileSync(path, JSON.stringify(file));
  return { file, path };
}

test("a result that indenting would make longer than a string can be is exported and imported", async () => {
  const { home, store } = setUp();
  const structured = JSON.parse(`${"[".repeat(99)}${"0,".repeat(2_700_000)}0${"]".repeat(99)}`);
  const chatId = await storeChat(store, [{ blocks: [], structured }]);
  const { stdout, stderr } = await foyer(home, ["export", chatId, "--json"]);
  expect(stderr).toBe("");
  const other = setUp();
  writeFileSync(other.path, stdout);
  const [{ id }] = other.store.contents.listIn(await importChat(other.host, other.path));
  expect(other.store.contents.json(id) === store.contents.json(id)).toBe(true);
});

test("what Foyer can store passes the import's checks", async () => {
  const { host, store, path } = setUp();
  const chatId = await storeChat(store, [logOf(1)]);
  const long = "x".repeat(9_000);
  const pins = Array.from({ length: 1_001 }, (_, index) => ({
    server: "box",
    uri: index ? `${index}` : long,
    name: "",
    sent: null,
  }));
  store.chats.setPins(chatId, pins);
  store.chats.setModel(chatId, long);
  store.sources.add(chatId, long);
  const usage = { input: -1, output: Number.NaN, cacheRead: 0, cacheWrite: 0, cost: -0.5 };
  store.messages.write({ ...store.messages.head(chatId), usage });
  writeFileSync(path, JSON.stringify(exportChat(store, chatId)));
  expect(store.chats.get(await importChat(host, path))).toMatchObject({ importedPins: pins, model: long });
});

test("numbers keep their digits through an import and in every export", async () => {
  const { home, store } = setUp();
  const numbers = ["1834567890123456789", "0.1234567890123456789012", "1e999"];
  const [values, structured] = ["sent", "got"].map((name) => parseJson(`{"${name}":[${numbers}]}`));
  const chatId = await storeChat(store, [{ blocks: [], structured }], values);
  const other = setUp();
  writeFileSync(other.path, (await foyer(home, ["export", chatId, "--json"])).stdout);
  const importedId = await importChat(other.host, other.path);
  const lists = (text) => text.replace(/\s/g, "").match(/"(sent|got)":\[.*?\]/g);
  const both = [`"sent":[${numbers}]`, `"got":[${numbers}]`];
  expect(lists((await foyer(other.home, ["export", importedId, "--json"])).stdout)).toEqual(both);
  expect(lists((await foyer(other.home, ["export", importedId])).stdout)).toEqual(both);
  expect(lists((await foyer(home, ["audit", "--json"])).stdout)).toEqual([both[0]]);
  expect(lists([...auditJson(store, "")].join(""))).toEqual([both[0]]);
});

test("the audit's export holds every call once, however many pages it is read in", async () => {
  const { store } = setUp();
  const [call] = store.calls.ofChat(await storeChat(store, [logOf(1)]));
  store.transaction(() => {
    for (let index = 1; index < 1_000; index++) store.calls.add({ ...call, id: `c${index}`, tool: `t${index % 2}` });
  });
  for (const search of ["", "box/t1", "nothing"])
    expect([...auditJson(store, search)].join("")).toBe(JSON.stringify(store.calls.audit({ search }), null, 2));
});

test("an export that fails leaves the earlier file as it was", async () => {
  const { home, store, path } = setUp();
  const chatId = await storeChat(store, [logOf(1)]);
  home.write("chat.json", "Earlier");
  const pieces = chatJson(store, chatId);
  store.trash.add(chatId);
  await store.trash.empty(Date.now());
  const before = readdirSync(home.path);
  await expect(savePieces(path, pieces)).rejects.toThrow("no stored content");
  expect([home.read("chat.json"), readdirSync(home.path)]).toEqual(["Earlier", before]);
});

test("no chunk ends inside a character or a CRLF", () => {
  for (const pair of ["😀", "\r\n"]) {
    const chunks = [...inChunks(["x", pair.repeat(600_000)])];
    expect(chunks.map((chunk) => chunk.replaceAll(pair, ""))).toEqual(["x", "\n"]);
  }
});

test("another process writes while a chat is imported, and sees none of it until it is whole", async () => {
  const { path } = await exported();
  const { home, host, rows } = setUp();
  const other = openHost(home);
  const heard = [];
  host.events.subscribe(({ type }) => heard.push(type));
  const importing = importChat(host, path);
  while (rows()[1] === 0) await new Promise(setImmediate);
  expect([rows(), other.store.chats.list(), heard]).toEqual([[1, 1], [], []]);
  await other.store.index.catchUp();
  await other.close();
  const chatId = await importing;
  expect((await host.store.search.everywhere("café")).hits.map((hit) => hit.chatId)).toEqual(Array(3).fill(chatId));
});

test("a fault in a file's last result leaves nothing of the chat", async () => {
  const { file, path } = await exported();
  const last = Object.keys(file.contents).at(-1);
  writeFileSync(path, JSON.stringify({ ...file, contents: { ...file.contents, [last]: { blocks: 7 } } }));
  const { host, rows } = setUp();
  await expect(importChat(host, path)).rejects.toThrow(`contents.${last}.blocks`);
  expect(rows()).toEqual([0, 0]);
});

test("what a killed import has written is erased by the next process", async () => {
  const { path } = await exported(10);
  const { home, host, store, rows } = setUp();
  const { child, finished } = spawnFoyer(home, ["import-chat", path]);
  await expect.poll(() => rows()[1], { interval: 2 }).toBeGreaterThan(0);
  child.kill("SIGKILL");
  await finished;
  expect([store.chats.list(), rows()[0]]).toEqual([[], 1]);
  await host.close();
  expect(rows()).toEqual([0, 0]);
});

test("a file's frame and items make up its JSON, in each encoding", async () => {
  const path = join(scratchHome().path, "any.json");
  const encodings = [
    (text) => Buffer.from(text),
    (text) => Buffer.from(`\ufeff${text}`),
    (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
    (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  ];
  const stringUnit = fc.constantFrom(...'"\\[]{},é😀\ufffd\u227b\u5c22');
  const values = fc.array(fc.array(fc.jsonValue({ stringUnit, maxDepth: 4 })));
  await fc.assert(
    fc.asyncProperty(values, fc.constantFrom(...encodings), fc.nat(2), async (value, encode, indent) => {
      writeFileSync(path, encode(JSON.stringify(value, null, indent)));
      const file = new JsonFile(path);
      const { frame, items } = await file.split();
      const read = (member) => (Array.isArray(member) ? JSON.parse(file.text(items[member[0]])) : member);
      expect(JSON.stringify(JSON.parse(frame).map((list) => list.map(read)))).toBe(JSON.stringify(value));
      file.close();
    }),
    { seed: 1, numRuns: 100 },
  );
});
