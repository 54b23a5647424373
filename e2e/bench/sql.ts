// A join of 200 MB of results, beside DuckDB alone on the same files. Each run of either starts a process and loads all.

import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, parse } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { promisify } from "node:util";
import { fromRoot } from "../../scripts/paths.js";
import { createHost } from "../support/core.ts";
import { builtEngine, storedResult } from "../support/sql.ts";
import { median, report } from "./report.ts";

const RUNS = 5;
const FILE_BYTES = 50e6;
const REGIONS = ["north", "south", "east", "west"];
const SQL = `
  WITH orders AS (FROM march UNION ALL FROM april),
  requests AS (
    SELECT regexp_extract(line, 'order=(\\d+)', 1)::BIGINT AS id, contains(line, ' ERROR ') AS failed
    FROM (FROM web UNION ALL FROM worker)
  )
  SELECT region, count(*)::INT AS requests, count_if(failed)::INT AS failures, round(sum(total))::DOUBLE AS total
  FROM orders JOIN requests USING (id) GROUP BY region ORDER BY region`;

const time = (at: number): string => new Date(1.77e12 + at * 1_000).toISOString();
const order = (id: number): string =>
  JSON.stringify({
    id,
    customer: `Customer number ${id % 5_000}`,
    region: REGIONS[id % 4],
    total: ((id * 37) % 100_000) / 100,
    status: id % 7 ? "paid" : "failed",
    created: time(id),
  });
const request = (at: number): string =>
  `${time(at)} ${at % 53 ? "INFO" : "ERROR"} checkout order=${(at * 7) % 1_400_000} took ${at % 900}ms on node-${at % 12}`;

function filled(first: number, item: (at: number) => string): string[] {
  const items: string[] = [];
  for (let bytes = 0; bytes < FILE_BYTES; bytes += (items.at(-1)?.length ?? 0) + 1)
    items.push(item(first + items.length));
  return items;
}

const FILES: Record<string, () => string> = {
  "march.json": () => `[${filled(0, order)}]`,
  "april.json": () => `[${filled(500_000, order)}]`,
  "web.log": () => `${filled(0, request).join("\n")}\n`,
  "worker.log": () => `${filled(1_000_000, request).join("\n")}\n`,
};

const folder = mkdtempSync(join(tmpdir(), "foyer-bench-"));
const files = join(folder, "files");
mkdirSync(files);
const host = createHost({ home: join(folder, "home"), frontEnd: "command", openLink: async () => {} });
const [{ store, close }, sql] = [host, builtEngine(host)];
const chatId = store.chats.create("Orders");
const tables: Record<string, string> = {};
for (const [file, make] of Object.entries(FILES)) {
  const text = make();
  writeFileSync(join(files, file), text);
  tables[parse(file).name] = storedResult(store, chatId, text);
}

async function timed<T>(work: () => Promise<T>, times: number[]): Promise<T> {
  const start = performance.now();
  const value = await work();
  times.push(performance.now() - start);
  return value;
}

const [alone, first, again]: [number[], number[], number[]] = [[], [], []];
const delay = monitorEventLoopDelay({ resolution: 1 });
let [longestStall, reloaded] = [0, 0];
for (let run = 0; run < RUNS; run++) {
  const bare = [fromRoot("e2e/bench/bare/duckdb.js"), files, SQL];
  const { stdout } = await timed(() => promisify(execFile)(process.execPath, bare), alone);
  const query = (): ReturnType<typeof sql.query> =>
    sql.query(chatId, { sql: SQL, tables }, new AbortController().signal);
  delay.reset();
  delay.enable();
  const { json } = await timed(query, first);
  reloaded += (await timed(query, again)).loaded;
  delay.disable();
  longestStall = Math.max(longestStall, delay.max / 1e6);
  if (JSON.stringify(JSON.parse(json)) !== stdout.trim()) throw new Error(`The answers differ:\n${json}\n${stdout}`);
  await sql.close();
}

const ms = (times: number[]): string => `${median(times).toFixed(0)} ms`;
const ratio = median(first) / median(alone);
report("DuckDB alone", ms(alone));
report("Foyer", `${ms(first)}, ${ratio.toFixed(2)} times as long`, { text: "at most 1.5 times", holds: ratio <= 1.5 });
report("Again", `${ms(again)}, with ${reloaded} tables loaded`, { text: "none loaded", holds: reloaded === 0 });
report("Longest stall", `${longestStall.toFixed(0)} ms`, { text: "at most 100 ms", holds: longestStall <= 100 });
await close();
rmSync(folder, { recursive: true });
