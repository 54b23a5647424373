import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { migrations } from "../../electron/core/store/migrations.ts";
import { openStore } from "../../electron/core/store/store.ts";
import { fromRoot } from "../../scripts/paths.js";
import { foyer, scratchHome, scriptedModel } from "../support/host.ts";
import { nodeEntry, readCalls } from "../support/servers.ts";
import { databaseBytes, makeReadOnly, unprivileged, withRoomFor } from "./constraints.ts";
import { unrulyServer } from "./unruly-server.ts";

const onLinux = test.runIf(process.platform === "linux");

async function constrained(prefix: string[], home, args: string[]) {
  const entry = nodeEntry(fromRoot("dist/electron/cli.cjs"), args);
  const [command, ...rest] = [...prefix, entry.command, ...entry.args];
  const env = { ...process.env, ...entry.env, FOYER_HOME: home.path };
  const child = spawn(command, rest, { env, stdio: ["ignore", "ignore", "pipe"] });
  onTestFinished(() => void child.kill());
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, "close")]);
  return { stderr, code };
}

function homeWithChat() {
  const home = scratchHome();
  const store = openStore(home.path, () => {});
  store.turns.begin(store.chats.create("Kept"));
  store.close();
  return home;
}

function query(path: string, sql: string) {
  using db = new DatabaseSync(path);
  return db.prepare(sql).get();
}

function injectMigration(sql: string) {
  migrations.push(sql);
  onTestFinished(() => void migrations.pop());
}

onLinux("a disk that fills during a call says so, and later the chat goes on without repeating it", async () => {
  const home = scratchHome();
  home.setServers({ box: unrulyServer({}, home.log) });
  const write = { name: "box__write", arguments: { bytes: 6_000_000 } };
  const model = await scriptedModel(home, [{ calls: [write] }, { text: "Going on." }]);
  const full = await constrained(withRoomFor(3_000_000), home, ["run", "Write it", "--allow", "box/write"]);
  expect(full).toEqual({ code: 1, stderr: expect.stringMatching(/foyer\.db: .*The disk is full/) });

  const { id, title } = query(join(home.path, "foyer.db"), "SELECT id, title FROM chats");
  const later = await foyer(home, ["run", "Go on", "--chat", id, "--allow", "box/write", "--json"]);
  expect([title, later.json.text, model.results()]).toEqual([
    "Write it",
    "Going on.",
    [expect.stringMatching(/unknown/i)],
  ]);
  expect(readCalls(home.log)).toHaveLength(1);
});

onLinux("a disk that is full from the start, or a read-only home, is named and changes nothing", async () => {
  const home = homeWithChat();
  const before = databaseBytes(home.path);
  const full = await constrained(withRoomFor(0), home, ["run", "Hello"]);
  expect(full).toEqual({ code: 1, stderr: expect.stringMatching(/foyer\.db: .*The disk is full/) });
  const restore = makeReadOnly(home.path);
  const readOnly = await constrained(unprivileged, home, ["run", "Hello"]).finally(restore);
  expect(readOnly.stderr).toMatch(/foyer\.db: .*may not write there/);
  expect(readOnly.code).toBeGreaterThan(0);
  expect(databaseBytes(home.path)).toBe(before);
});

test.each([
  ["cut short", (bytes) => bytes.subarray(0, 10_000), /is damaged/],
  ["overwritten at its start", (bytes) => bytes.fill(7, 0, 100), /is damaged/],
  ["from a newer Foyer", (bytes) => bytes.fill(9, 63, 64), /a newer Foyer wrote them \(format 9/],
])("a database that is %s is named and left as it is", async (_, spoil, message) => {
  const home = homeWithChat();
  home.write("foyer.db", spoil(readFileSync(join(home.path, "foyer.db"))));
  const before = databaseBytes(home.path);
  const { code, stderr } = await foyer(home, ["chats"]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(message)]);
  expect(stderr).toContain(join(home.path, "foyer.db"));
  expect(databaseBytes(home.path)).toBe(before);
});

test("damage inside a table is named when it is read, and nothing replaces it", async () => {
  const home = homeWithChat();
  const path = join(home.path, "foyer.db");
  const pages = [4_096, 5 * 4_096] as const;
  home.write("foyer.db", readFileSync(path).fill(7, ...pages));
  expect(await foyer(home, ["chats"])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/foyer\.db: .*is damaged/),
  });
  expect(new Set(readFileSync(path).subarray(...pages))).toEqual(new Set([7]));
});

test("the backup holds what a migration destroys", () => {
  const home = homeWithChat();
  injectMigration("UPDATE chats SET title = 'Spoiled'");
  openStore(home.path, () => {}).close();
  const [backup, ...others] = readdirSync(home.path).filter((name) => name.includes(".backup"));
  const sql = "SELECT title, user_version AS version FROM chats, pragma_user_version";
  expect([query(join(home.path, backup), sql), query(join(home.path, "foyer.db"), sql), others]).toEqual([
    { title: "Kept", version: migrations.length - 1 },
    { title: "Spoiled", version: migrations.length },
    [],
  ]);
});

test("a migration that fails halfway changes nothing", () => {
  const home = homeWithChat();
  injectMigration("UPDATE chats SET title = 'Spoiled'; DROP TABLE absent");
  expect(() => openStore(home.path, () => {})).toThrow("no such table: absent. The file was left as it is.");
  expect(query(join(home.path, "foyer.db"), "SELECT title FROM chats")).toEqual({ title: "Kept" });
});
