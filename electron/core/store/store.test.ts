import { readdirSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, onTestFinished, test } from "vitest";
import { scratchHome } from "../../../e2e/support/host.ts";
import { migrations } from "./migrations.ts";
import { openStore } from "./store.ts";

function open(home = scratchHome()) {
  const events: string[] = [];
  const store = openStore(home.path, ({ type }) => events.push(type));
  return { home, store, events };
}

test("a transaction that fails leaves no row and tells no one", () => {
  const { store, events } = open();
  const failing = () => {
    store.turns.begin(store.chats.create("Lost"));
    throw new Error("Disk full");
  };
  expect(() => store.transaction(failing)).toThrow("Disk full");
  expect([store.chats.list(), events]).toEqual([[], []]);
});

test("a branch is read in pages, oldest first, with any text intact", () => {
  const { store } = open();
  const chatId = store.chats.create("'; DROP TABLE chats; --");
  store.turns.begin(chatId);
  const texts = ["nul \0 and half \ud83d", "b", "c"];
  for (const text of texts)
    store.messages.save({
      ...store.messages.draft(store.turns.current(chatId), "user"),
      parts: [{ type: "text", text }],
    });
  const latest = store.messages.branch(chatId, { limit: 2 });
  const earlier = store.messages.branch(chatId, { limit: 2, before: latest[0].id });
  expect([...earlier, ...latest].flatMap(({ parts }) => parts)).toEqual(texts.map((text) => ({ type: "text", text })));
});

test("an owner lives exactly as long as it holds its lock", () => {
  const first = open();
  const second = open(first.home);
  const owner = first.store.owners.claim();
  expect(second.store.owners.isAlive(owner)).toBe(true);
  first.store.close();
  expect(second.store.owners.isAlive(owner)).toBe(false);
});

test("a migration runs once, after a backup, and a newer database is refused", () => {
  const { home, store } = open();
  store.chats.create("Kept");
  store.close();
  migrations.push("CREATE TABLE later (a)");
  onTestFinished(() => void migrations.splice(migrations.indexOf("CREATE TABLE later (a)") >>> 0));
  for (const _launch of [1, 2]) expect(open(home).store.chats.list()).toMatchObject([{ title: "Kept" }]);
  const backups = readdirSync(home.path).filter((name) => name.endsWith(".backup"));
  expect(
    backups.map((name) => new DatabaseSync(join(home.path, name)).prepare("SELECT title FROM chats").get()?.title),
  ).toEqual(["Kept"]);

  migrations.pop();
  expect(() => open(home)).toThrow("a newer Foyer wrote them");
});

test("a damaged database is named and left as it is", () => {
  const home = scratchHome();
  home.write("foyer.db", "not a database ".repeat(100));
  expect(() => open(home)).toThrow(/foyer\.db: file is not a database/);
  expect(home.read("foyer.db")).toBe("not a database ".repeat(100));
});
