import { once } from "node:events";
import { extname, join } from "node:path";
import { Worker } from "node:worker_threads";
import type { DuckDBConnection } from "@duckdb/node-api";
import { type Column, quoteName } from "../../../../shared/table/columns.ts";
import type { PackedTable, TableJob } from "./table-worker.ts";

const SCRIPT = join(import.meta.dirname, `table-worker${extname(import.meta.filename)}`);
/** Nearly all that a parse allocates stays alive, so collecting often would only copy it about. */
const HEAP = { maxOldGenerationSizeMb: 1_536, maxYoungGenerationSizeMb: 384 };
const LINES =
  "SELECT row_number() OVER () AS n, line FROM (SELECT unnest(string_split(c0, chr(10))) AS line FROM packed)";

export interface TableShape {
  columns: Column[];
  origin?: string;
}

export async function readTable(job: TableJob): Promise<PackedTable> {
  const [packed] = await once(new Worker(SCRIPT, { workerData: job, resourceLimits: HEAP }), "message");
  return packed;
}

function unpacking({ name, type }: Column, at: number): string {
  const structure = JSON.stringify([type]).replaceAll("'", "''");
  return `unnest(from_json(c${at}, '${structure}')) AS ${quoteName(name)}`;
}

/** Rows arrive through the appender, so the database never needs the right to read a file. */
export async function createTable(
  connection: DuckDBConnection,
  name: string,
  { columns, batches, origin }: PackedTable,
): Promise<TableShape> {
  await connection.run(`CREATE TEMP TABLE packed (${(columns ?? [0]).map((_, at) => `c${at} VARCHAR`)})`);
  const appender = await connection.createAppender("packed");
  for (const batch of batches) {
    for (const text of batch) appender.appendVarchar(text);
    appender.endRow();
  }
  appender.closeSync();
  await connection.run(`CREATE TABLE ${name} AS ${columns ? `SELECT ${columns.map(unpacking)} FROM packed` : LINES}`);
  const ofLines = [
    { name: "n", type: "BIGINT" },
    { name: "line", type: "VARCHAR" },
  ];
  return { columns: columns ?? ofLines, origin };
}
