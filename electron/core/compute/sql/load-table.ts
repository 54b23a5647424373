import { on } from "node:events";
import { Worker } from "node:worker_threads";
import type { DuckDBConnection } from "@duckdb/node-api";
import { type Column, quoteName } from "../../../../shared/table/columns.ts";
import { workerScript } from "../../base/worker-script.ts";
import { SqlError } from "./protocol.ts";
import type { Batch, TableHeading, TableJob } from "./table-worker.ts";

const SCRIPT = workerScript("table-worker");
/** Nearly all that a parse allocates stays alive, so collecting often would only copy it about. */
const HEAP = { maxOldGenerationSizeMb: 1_536, maxYoungGenerationSizeMb: 384 };
const BATCHES_AT_A_TIME = 4;
const LINE_COLUMNS = [
  { name: "n", type: "BIGINT" },
  { name: "line", type: "VARCHAR" },
];

type PackedTable = TableHeading & { batches: Batch[] };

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

export async function readTable(job: TableJob): Promise<PackedTable> {
  const parts: unknown[] = [];
  for await (const [part] of on(new Worker(SCRIPT, { workerData: job, resourceLimits: HEAP }), "message")) {
    if (part === null) break;
    parts.push(part);
  }
  const [heading, ...batches] = parts as [TableHeading, ...Batch[]];
  if (heading.refusal) throw new SqlError(heading.refusal);
  return { ...heading, batches };
}

/** Rows arrive through a function, so the database never needs the right to read a file. It gives them only once. */
export async function createTable(
  connection: DuckDBConnection,
  name: string,
  { columns, origin, batches }: PackedTable,
): Promise<TableShape> {
  const { DuckDBTableFunction, VARCHAR } = await import("@duckdb/node-api");
  const source = `${name.replace(".", "_")}_batches`;
  connection.registerTableFunction(
    DuckDBTableFunction.create({
      name: source,
      bindFunction(info) {
        for (const at of (columns ?? [0]).keys()) info.addResultColumn(`c${at}`, VARCHAR);
      },
      initFunction() {},
      mainFunction: (_, output) => output.setRows(batches.splice(0, BATCHES_AT_A_TIME)),
    }),
  );
  const rows = columns
    ? `SELECT ${columns.map(unpacking)} FROM ${source}()`
    : `SELECT row_number() OVER () AS n, line FROM (SELECT unnest(string_split(c0, chr(10))) AS line FROM ${source}())`;
  await connection.run(`CREATE TABLE ${name} AS ${rows}`);
  return { columns: columns ?? LINE_COLUMNS, origin };
}
