import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { openHost, scratchHome } from "../../../../e2e/support/host.ts";
import { numberTexts, scaled } from "../../../../e2e/support/numbers.ts";
import { builtEngine, sqlProcesses, storedResult } from "../../../../e2e/support/sql.ts";
import { parseJson } from "../../../../shared/json.ts";
import { numberText } from "../../../../shared/numbers.ts";

const ORDERS = '[{"id":1,"total":0.1},{"id":2,"total":0.2}]';
const ENDLESS = "SELECT sum(hash(range)) FROM range(1e15::BIGINT)";

function open(limits = {}) {
  const home = scratchHome();
  const host = openHost(home);
  const [{ store }, engine] = [host, builtEngine(host, limits)];
  onTestFinished(() => engine.close());
  function chat() {
    const id = store.chats.create("Chat");
    const query = (sql, tables = {}, signal = new AbortController().signal) =>
      engine.query(id, { sql, tables }, signal);
    const rows = async (...request) => parseJson((await query(...request)).json);
    return { id, query, rows, add: (text) => storedResult(store, id, text) };
  }
  return { home, store, chat, ...chat(), processes: () => sqlProcesses(home.path) };
}

test("rows join lines, and each result is loaded once", async () => {
  const { add, query, processes } = open();
  const orders = add(ORDERS);
  expect(processes()).toEqual([]);
  expect(await query("SELECT sum(total) AS sum FROM orders;", { orders })).toEqual({
    columns: [{ name: "sum", type: "DECIMAL(38,1)" }],
    rowCount: 1,
    json: '[{"sum":0.3}]',
    loaded: 1,
  });
  const log = add(`${"10:00 waiting\r\n".repeat(30_000)}\r\n10:01 failed order=2\r\n`);
  const sql = "SELECT n, total FROM o JOIN log ON line LIKE '%order=' || id";
  expect(await query(sql, { o: orders, log })).toMatchObject({ json: '[{"n":30002,"total":0.2}]', loaded: 1 });
  expect(await query(sql, { o: orders, log })).toMatchObject({ rowCount: 1, loaded: 0 });
  expect(await query("SELECT line FROM o", { o: `${orders}:lines` })).toMatchObject({
    json: JSON.stringify([{ line: ORDERS }]),
  });
  expect((await query("PIVOT o ON id USING sum(total)", { o: orders })).json).toBe('[{"1":0.1,"2":0.2}]');
});

test("any numbers keep their value through JSON, nesting and CSV", async () => {
  const { add, rows } = open();
  const amounts = fc.tuple(fc.bigInt(-(10n ** 18n), 10n ** 18n), fc.nat(999)).map((parts) => parts.join("."));
  const kinds = [numberTexts, amounts, fc.bigInt().map(String), fc.integer().map((cents) => String(cents / 100))];
  const triples = fc.oneof(...kinds.map((kind) => fc.tuple(kind, kind, kind)));
  // In CSV, 12e3 is taken for a code.
  const columns = (await fc.sample(triples, { seed: 16, numRuns: 120 })).map((column) =>
    column.map((text) => text.replace(/e(?=\d)/i, "e+")),
  );
  const lines = (cell) => [0, 1, 2].map((row) => columns.map((column, at) => cell(column[row], `c${at}`)).join());
  const jsonLines = (cell) => `{${lines((text, name) => `"${name}":${cell(text)}`).join("}\n{")}}`;
  const forms = [
    [jsonLines((text) => text), (cell) => cell],
    [jsonLines((text) => `{"in":[${text}]}`), (cell) => cell.in[0]],
    [[lines((_, name) => name)[0], ...lines((text) => text)].join("\n"), (cell) => cell],
  ];
  for (const [text, valueIn] of forms) {
    const answer = await rows("FROM t", { t: add(text) });
    const written = (cell) => (typeof cell === "string" ? cell : numberText(cell));
    expect(columns.map((_, at) => answer.map((row) => scaled(written(valueIn(row[`c${at}`])))))).toEqual(
      columns.map((column) => column.map(scaled)),
    );
  }
});

test("any names and cells stay text, and values come back as they went in", async () => {
  const { add, rows } = open();
  const odd = `x"); DROP TABLE t; --'\\`;
  const cells = await fc.sample(fc.string({ unit: "binary" }), { seed: 16, numRuns: 200 });
  const table = [...cells, "\\ud800", "a\0b", "", "NULL"].map((cell, at) => ({
    [odd]: cell,
    nested: { [odd]: [cell], order: at % 2 ? null : true },
    mixed: [at, { at: JSON.rawJSON("0.12345678901234567890123") }, [cell], cell][at % 4],
    day: "2024-02-29",
    at: "2026-03-01T10:00:00.5Z",
    local: "1969-12-31T23:59:59.123456",
  }));
  const quoted = `"${odd.replaceAll('"', '""')}"`;
  expect(await rows(`FROM ${quoted}`, { [odd]: add(JSON.stringify(table)) })).toEqual(table);
  expect(await rows("FROM t", { t: add('[{"half":"\\ud800","at":"2026-03-01 10:00:00+02"}]') })).toEqual([
    { half: "\uFFFD", at: "2026-03-01T08:00:00Z" },
  ]);
  expect(await rows("SELECT 1 a, 2 a, -0.50 b, 100.00 c, 1/0 d, INTERVAL 2 DAY e")).toEqual([
    { a: 1, a_2: 2, b: -0.5, c: 100, d: "Infinity", e: "2 days" },
  ]);
});

test("a query reaches no file, listener, variable or other chat, and changes nothing for the next", async () => {
  vi.stubEnv("FOYER_TEST_KEY", "canary");
  onTestFinished(() => void vi.unstubAllEnvs());
  const { home, add, query, rows, chat, processes } = open();
  let connections = 0;
  const listener = createServer((socket) => socket.destroy() && connections++).listen(0, "127.0.0.1");
  onTestFinished(() => void listener.close());
  await once(listener, "listening");
  const url = `http://127.0.0.1:${listener.address().port}`;
  const file = (name) => `'${join(home.path, name)}'`;
  home.write("private.csv", "word\ncanary");
  const other = chat();
  const theirs = other.add('[{"word":"canary"}]');
  await other.query("FROM theirs", { theirs });
  const [earlier, t] = [add('[{"word":"earlier"}]'), add(ORDERS)];
  await query("FROM earlier", { earlier });
  const files = readdirSync(home.path);

  const reads = [file("private.csv"), `read_text(${file("foyer.db")})`, `glob(${file("*")})`, `'${url}/a.csv'`];
  for (const source of [...reads, `read_json('${url}/a')`, `sqlite_scan(${file("foyer.db")}, 'contents')`])
    await expect(query(`FROM ${source}`, { t }), source).rejects.toThrow(/reaches no file, network or extension/);
  for (const sql of [
    `COPY t TO ${file("out.csv")}`,
    `ATTACH ${file("out.db")}`,
    `INSTALL httpfs FROM '${url}'`,
    "LOAD httpfs",
    "SET enable_external_access = true",
    "DELETE FROM loaded.t1",
    "EXPLAIN ANALYZE DELETE FROM loaded.t1",
    "COMMIT; DROP TABLE loaded.t1",
    "CREATE MACRO sum(x) AS 0",
    " -- nothing",
  ])
    await expect(query(sql, { t }), sql).rejects.toThrow(/Write one SELECT|reaches no file/);
  await expect(query("FROM theirs", { theirs })).rejects.toThrow("This chat has no result with the id");
  for (const name of ["theirs", "earlier", "loaded.t0"])
    await expect(query(`FROM ${name}`, { t })).rejects.toThrow("does not exist");

  expect(await rows("SELECT count(*) AS n FROM duckdb_tables()", { t })).toEqual([{ n: 1 }]);
  expect(await query("SELECT word, sum(id) AS ids FROM t, earlier GROUP BY ALL", { t, earlier })).toMatchObject({
    json: '[{"word":"earlier","ids":3}]',
    loaded: 0,
  });
  expect([connections, readdirSync(home.path), processes().length]).toEqual([0, files, 2]);
  if (process.platform === "linux")
    for (const pid of processes()) expect(readFileSync(`/proc/${pid}/environ`, "utf8")).not.toContain("canary");
});

test("each limit fails that query alone, and says what to change", async () => {
  const { add, query, rows } = open({ rows: 10, outputMb: 1, memoryMb: 64, tables: 2, tablesMb: 1 });
  const t = add(ORDERS);
  const large = add("x".repeat(600_000));
  for (const [sql, tables, message] of [
    ["SELECT totl FROM t", { t }, /"totl" not found.*The tables are:\nt\(id BIGINT, total DECIMAL\(18,1\)\)$/s],
    ["FROM orders", {}, /There are no tables/],
    ["FROM range(1e15::BIGINT)", {}, /limit of 10 rows/],
    ["SELECT repeat('x', 2000000)", {}, /limit of 1 MB/],
    ["SELECT count(DISTINCT range::TEXT) FROM range(1e9::BIGINT)", {}, /limit of 64 MB of memory/],
    ["SELECT length(repeat(repeat('x', 1000), 3000000 + id)) FROM t", { t }, /limit of 64 MB of memory/],
    ["FROM t", { t, T: t }, /same name/],
    ["FROM t", { t, u: t, v: t }, /at most 2 tables/],
    ["FROM t", { t: large, u: add("y".repeat(600_000)) }, /limit of 1 MB together/],
  ])
    await expect(query(sql, tables), sql).rejects.toThrow(message);
  await expect(rows("FROM range(1000000) WHERE if(range = 900000, error('late'), range < 5)")).rejects.toThrow("late");
  // Each makes room by putting the other out.
  const second = add("z".repeat(600_000));
  for (const id of [large, second, large]) expect((await query("SELECT n FROM t", { t: id })).loaded).toBe(1);
});

test("a query that takes too long is ended", async () => {
  const { query, processes } = open({ seconds: 0.2 });
  await expect(query(ENDLESS)).rejects.toThrow("longer than the limit of 0.2 seconds");
  expect(processes()).toEqual([]);
});

test("the process ends on Stop, on a crash, with its chat and when idle, and the next query starts another", async () => {
  const { id, store, add, query, processes } = open();
  const [running, waiting] = [new AbortController(), new AbortController()];
  const [first, second, third] = [
    query(ENDLESS, {}, running.signal),
    query(ENDLESS, {}, waiting.signal),
    query("SELECT 1"),
  ];
  waiting.abort(new Error("Stopped second"));
  await expect(second).rejects.toThrow("Stopped second");
  running.abort(new Error("Stopped first"));
  await expect(first).rejects.toThrow("Stopped first");
  expect((await third).rowCount).toBe(1);

  const crashing = query(ENDLESS);
  process.kill(processes()[0], "SIGKILL");
  await expect(crashing).rejects.toThrow("ended unexpectedly");

  const t = add(ORDERS);
  await query("FROM t", { t });
  store.trash.add(id);
  await expect.poll(processes).toEqual([]);
  await expect(query("FROM t", { t })).rejects.toThrow("no result");

  const brief = open({ idleSeconds: 0.01 });
  await brief.query("SELECT 1");
  await expect.poll(brief.processes).toEqual([]);
});
