import { on } from "node:events";
import { extname, join } from "node:path";
import { Worker } from "node:worker_threads";
import type { DuckDBConnection } from "@duckdb/node-api";
import { type Column, quoteName } from "../../../../shared/table/columns.ts";
import type { Batch, TableHeading, TableJob } from "./table-worker.ts";

const SCRIPT = join(import.meta.dirname, `table-worker${extname(import.meta.filename)}`);
/** Nearly all that a parse allocates stays alive, so collecting often would only copy it about. */
const HEAP = { maxOldGenerationSizeMb: 1_536, maxYoungGenerationSizeMb: 384 };
const LINES =
  "SELECT row_number() OVER () AS n, line FROM (SELECT unnest(string_split(c0, chr(10))) AS line FROM packed)";
const LINE_COLUMNS = [
  { name: "n", type: "BIGINT" },
  { name: "line", type: "VARCHAR" },
];

export interface TableShape {
  columns: Column[];
  origin?: string;
}

function unpacking({ name, type }: Column, at: number): string {
  // from_json would round the decimals in a JSON value, and cannot read a BIGNUM. They come as text, and are cast.
  const carrier = type.replace(/("[^"]*")|JSON|BIGNUM/g, (_, fieldName) => fieldName ?? "VARCHAR");
  const structure = JSON.stringify([carrier]).replaceAll("'", "''");
  return `unnest(from_json(c${at}, '${structure}'))::${type} AS ${quoteName(name)}`;
}

/** Rows arrive through the appender, so the database never needs the right to read a file. */
export async function loadTable(connection: DuckDBConnection, name: string, job: TableJob): Promise<TableShape> {
  const messages = on(new Worker(SCRIPT, { workerData: job, resourceLimits: HEAP }), "message");
  const [{ columns, origin }]: [TableHeading] = (await messages.next()).value;
  await connection.run(`CREATE TEMP TABLE packed (${(columns ?? [0]).map((_, at) => `c${at} VARCHAR`)})`);
  const appender = await connection.createAppender("packed");
  for await (const [batch] of messages as AsyncIterable<[Batch | null]>) {
    if (batch === null) break;
    for (const text of batch) appender.appendVarchar(text);
    appender.endRow();
  }
  appender.closeSync();
  await connection.run(`CREATE TABLE ${name} AS ${columns ? `SELECT ${columns.map(unpacking)} FROM packed` : LINES}`);
  return { columns: columns ?? LINE_COLUMNS, origin };
}
