import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { migrations } from "../../electron/core/store/migrations.ts";
import { openStore } from "../../electron/core/store/store.ts";
import { fromRoot } from "../../scripts/paths.js";
import { openHost, scratchHome, scriptedModel } from "../support/host.ts";

const DRIFT = "The migrated schema differs from a new one. Add a migration instead of editing a released one.";

function schemaOnceOpened(home) {
  openStore(home.path, () => {}).close();
  using db = new DatabaseSync(join(home.path, "foyer.db"));
  const rows = db.prepare("SELECT sql FROM sqlite_schema WHERE sql NOTNULL ORDER BY name").all();
  return rows.map(({ sql }) => sql.replace(/\s+/g, " "));
}

function dump(home, file = "foyer.db") {
  using db = new DatabaseSync(join(home.path, file));
  const tables = db.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").all();
  return {
    version: db.prepare("PRAGMA user_version").get().user_version,
    tables: Object.fromEntries(tables.map(({ name }) => [name, db.prepare(`SELECT * FROM ${name}`).all()])),
  };
}

test("a stored version 1 database has today's schema once opened, reads whole and goes on", async () => {
  const home = scratchHome();
  home.write("foyer.db", gunzipSync(readFileSync(fromRoot("e2e/faults/version-1.db.gz"))));
  const released = dump(home);
  expect(released.version).toBe(1);
  expect(schemaOnceOpened(home), DRIFT).toEqual(schemaOnceOpened(scratchHome()));
  expect(dump(home)).toMatchObject({ version: migrations.length, tables: { ...released.tables, call_drafts: [] } });
  const backup = readdirSync(home.path).find((name) => /^foyer\.db\.v1-.*\.backup$/.test(name));
  expect(dump(home, backup)).toEqual(released);

  const model = await scriptedModel(home, () => ({ text: "Going on." }));
  const { store, api } = openHost(home);
  const [waiting, done] = store.chats.list();
  expect([waiting, done]).toMatchObject([
    { title: "Is ENG-102 done?", status: "needs_approval" },
    { title: "Why does ENG-101 fail?", status: "done" },
  ]);
  const messages = store.messages.branch(done.id);
  expect(messages.at(-1).parts).toMatchObject([{ text: "The **payment** times out after 30 s. 支払い ⏱" }]);
  expect(store.calls.ofMessages(messages.map(({ id }) => id))).toMatchObject([
    { tool: "read_log", status: "succeeded" },
    { tool: "comment", arguments: { text: "A timeout" }, proposedArguments: { text: "A draft" } },
    { tool: "close", status: "denied" },
  ]);
  using db = new DatabaseSync(join(home.path, "foyer.db"));
  const contents = db.prepare("SELECT id FROM contents").all();
  const texts = contents.map(({ id }) => store.contents.get(id).blocks[0].text);
  expect(texts.sort()).toEqual(["Checkout fails for large orders.", "Done.", "payment timed out\n".repeat(3_000)]);

  const [{ id: callId }] = store.calls.unfinished(waiting.id);
  api.calls.saveDraft(callId, { edit: null, note: "Not yet." });
  await api.calls.decide(callId, { action: "deny" });
  expect(store.calls.get(callId).problem.message).toBe("Not yet.");
  await api.chats.send({ chatId: done.id, text: "And now?", attachments: [] });
  for (const { id } of [waiting, done]) {
    await api.chats.paused(id);
    expect(store.chats.get(id)).toMatchObject({ status: "done", error: null });
  }
  expect([model.requests.length, model.refusals]).toEqual([2, []]);
});
