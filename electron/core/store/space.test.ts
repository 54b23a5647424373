import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { gunzipSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { callByHand, foyer, openHost, scratchHome } from "../../../e2e/support/host.ts";
import { stagedServer } from "../../../e2e/support/staged.ts";
import { logOf, storeChat } from "../../../e2e/support/stored-chat.ts";
import { fromRoot } from "../../../scripts/paths.js";
import { exportChat } from "../chats/export/export.ts";

const HOUR = 3_600_000;

function releasedHome() {
  const home = scratchHome();
  home.write("foyer.db", gunzipSync(readFileSync(fromRoot("e2e/faults/version-1.db.gz"))));
  return home;
}

const files = (home) => readdirSync(home.path).filter((name) => /^foyer\.db(-wal)?$/.test(name));
const megabytes = (home) => files(home).reduce((sum, name) => sum + statSync(join(home.path, name)).size / 1e6, 0);
const onDisk = (home) => [...new Set(files(home).flatMap((name) => home.read(name).match(/zq[a-z]{4}/g) ?? []))].sort();

test.each([
  ["new", scratchHome],
  ["version 1", releasedHome],
])("a %s database shrinks when a chat is erased, and the others keep their order", async (_, makeHome) => {
  const home = makeHome();
  const [host, { store }] = [openHost(home), openHost(home)];
  const deleted = await storeChat(store, [logOf(5e6)]);
  await storeChat(store, [logOf(1), logOf(100), logOf(200)]);
  const kept = async () => [
    store.chats.list().flatMap(({ id }) => (id === deleted ? [] : JSON.stringify(exportChat(store, id)))),
    store.calls.audit({ search: "" }).map(({ id }) => id),
    (await store.search.everywhere("café")).hits.filter(({ chatId }) => chatId !== deleted),
  ];
  const before = await kept();
  await host.housekeeping.deleteChat(deleted);
  await host.close();
  expect(megabytes(home)).toBeLessThan(1);
  expect(await kept()).toEqual(before);
  using db = new DatabaseSync(join(home.path, "foyer.db"));
  expect(db.prepare("SELECT * FROM pragma_auto_vacuum, pragma_integrity_check").get()).toEqual({
    auto_vacuum: 2,
    integrity_check: "ok",
  });
});

test("a version 1 database that is too large to rewrite quickly shrinks on request", async () => {
  const home = releasedHome();
  using db = new DatabaseSync(join(home.path, "foyer.db"));
  db.exec(`INSERT INTO draft_files VALUES ('a', '', zeroblob(51e6)), ('b', '', zeroblob(9e6));
    DELETE FROM draft_files WHERE id = 'b'; PRAGMA wal_checkpoint(TRUNCATE)`);
  await openHost(home).close();
  expect(megabytes(home)).toBeGreaterThan(60);
  const { bytesBefore, bytes } = (await foyer(home, ["shrink", "--json"])).json;
  expect([bytesBefore / 1e6, bytes / 1e6, megabytes(home)].map(Math.floor)).toEqual([60, 51, 51]);
});

test("a day after a call made by hand its result and its view's state are erased, and its audit row stays", async () => {
  const home = scratchHome();
  home.setServers({ box: stagedServer(home.path, "box", { tools: [{ name: "read", reply: "zqtext" }] }).entry });
  const host = openHost(home);
  const { id } = await callByHand(host, "box", "read");
  host.store.appStates.put({ callId: id, state: { note: "zqview" } });
  const audit = host.store.calls.audit({ search: "" });
  onTestFinished(() => void vi.useRealTimers());
  const leftAfter = async (hours) => {
    vi.setSystemTime(Date.now() + hours * HOUR);
    await openHost(home).close();
    return onDisk(home);
  };
  expect(await leftAfter(23)).toEqual(["zqtext", "zqview"]);
  expect(await leftAfter(2)).toEqual([]);
  expect([host.store.calls.audit({ search: "" }), audit.length]).toEqual([audit, 1]);
});

test("a chat takes its draft's files and its own system prompt with it", async () => {
  const home = scratchHome();
  const host = openHost(home);
  const { store } = host;
  const chatWith = async (system, file) => {
    const chatId = await storeChat(store, []);
    store.turns.fixPrefix(store.turns.current(chatId), "m", { system, tools: [] }, []);
    const files = [{ id: store.drafts.addFile("notes.txt", Buffer.from(file)) }];
    store.drafts.save([{ chatId, draft: { files } }]);
    return chatId;
  };
  await chatWith("zqkept", "zqstay");
  await host.housekeeping.deleteChat(await chatWith("zqgone", "zqfile"));
  await host.close();
  expect(onDisk(home)).toEqual(["zqkept", "zqstay"]);
});
