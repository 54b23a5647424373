// Runs the SQL on stdin against a fresh copy of the database. Prints a table, or the reason for failing on stderr.
import { constants, type DatabaseSync, type SQLOutputValue, type StatementSync } from "node:sqlite";
import { text } from "node:stream/consumers";
import { Worker } from "node:worker_threads";
import { createDatabase } from "./data/database.ts";

const MOST_SECONDS = 5;
const MOST_ROWS = 200;
const MOST_CELL_CHARACTERS = 1_000;
const MOST_OUTPUT_BYTES = 200_000;
const MOST_HEAP_BYTES = 64 * 2 ** 20;

const READS = [constants.SQLITE_SELECT, constants.SQLITE_READ, constants.SQLITE_FUNCTION, constants.SQLITE_RECURSIVE];
const SCHEMA_PRAGMAS = /^(table_(list|x?info)|index_(list|x?info)|foreign_key_list)$/i;
const COMMENTS_AND_SEPARATORS = /--.*|\/\*[\s\S]*?\*\/|[\s;]/g;
const READ_ONLY = "The orders database is read-only: only SELECT, EXPLAIN and PRAGMAs that describe tables can run.";

/** The limit is kept here rather than by the server, so that a query cannot outlive a server that was killed. */
function startWatchdog(): void {
  const reason = `The query was stopped after ${MOST_SECONDS} seconds. Look for endless recursion or a missing join.`;
  const code = `setTimeout(() => {
    process.getBuiltinModule("node:fs").writeSync(2, ${JSON.stringify(reason)});
    process.kill(process.pid, "SIGKILL");
  }, ${MOST_SECONDS * 1000})`;
  new Worker(code, { eval: true }).unref();
}

function openReadOnly(): DatabaseSync {
  const database = createDatabase();
  database.exec(`PRAGMA hard_heap_limit = ${MOST_HEAP_BYTES}; PRAGMA temp_store = MEMORY; PRAGMA query_only = ON`);
  database.setAuthorizer((action, name) => {
    const isRead = READS.includes(action) || (action === constants.SQLITE_PRAGMA && SCHEMA_PRAGMAS.test(name ?? ""));
    return isRead ? constants.SQLITE_OK : constants.SQLITE_DENY;
  });
  return database;
}

function prepareOne(database: DatabaseSync, sql: string): StatementSync {
  const isBlank = (part: string) => part.replace(COMMENTS_AND_SEPARATORS, "") === "";
  if (isBlank(sql)) throw new Error("There is no statement to run.");
  const statement = database.prepare(sql, { returnArrays: true, readBigInts: true });
  // SQLite would ignore the rest without a word.
  if (!isBlank(sql.slice(statement.sourceSQL.length))) throw new Error("Send one statement at a time.");
  return statement;
}

function formatCell(value: SQLOutputValue): string {
  const full = value instanceof Uint8Array ? `(${value.length} bytes)` : String(value ?? "NULL");
  const shown = full.length > MOST_CELL_CHARACTERS ? `${full.slice(0, MOST_CELL_CHARACTERS).toWellFormed()}…` : full;
  return shown.replaceAll("|", "\\|").replace(/\s*\n\s*/g, " ");
}

function formatRow(cells: SQLOutputValue[]): string {
  return `| ${cells.map(formatCell).join(" | ")} |`;
}

function formatTable(statement: StatementSync): string {
  const names = statement.columns().map(({ name }) => name);
  const table = (rows: string[], footer: string) =>
    [formatRow(names), formatRow(names.map(() => "---")), ...rows, "", footer].join("\n");
  const rows: string[] = [];
  let bytes = 0;
  for (const values of statement.iterate()) {
    const row = formatRow(Object.values(values));
    bytes += Buffer.byteLength(row);
    if (rows.length === MOST_ROWS || bytes > MOST_OUTPUT_BYTES) {
      return table(rows, `Only the first ${rows.length} rows are shown. Narrow the query or aggregate.`);
    }
    rows.push(row);
  }
  return table(rows, rows.length === 1 ? "1 row" : `${rows.length} rows`);
}

function explain(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  if (/not authorized|authorization denied|readonly database/.test(message)) return READ_ONLY;
  return /out of memory/.test(message)
    ? `The query needs more than ${MOST_HEAP_BYTES / 2 ** 20} MiB of memory.`
    : message;
}

try {
  const sql = await text(process.stdin);
  const database = openReadOnly();
  startWatchdog();
  process.stdout.write(formatTable(prepareOne(database, sql)));
} catch (error) {
  process.stderr.write(explain(error));
  process.exitCode = 1;
}
