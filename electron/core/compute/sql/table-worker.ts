// Reads one result as a table, in a thread that then ends and gives its memory back.
import { parentPort, workerData } from "node:worker_threads";
import type { Json } from "../../../../shared/json.ts";
import { type Column, cellsAt, columnType, converted } from "../../../../shared/table/columns.ts";
import { dataIn, plainText, type Table } from "../../../../shared/table/table.ts";
import { readContent } from "../../store/read-content.ts";

export interface TableJob {
  storePath: string;
  id: string;
  asLines: boolean;
}

/** Batches of rows, as text that DuckDB takes apart. Handing it each cell by itself takes twice as long. */
export interface PackedTable {
  /** Each batch has a JSON list for each of them. Without them, it has one text of lines. */
  columns?: Column[];
  batches: string[][];
  origin?: string;
}

const BATCH_ROWS = 2_048;
const BATCH_CHARACTERS = 200_000;

/** DuckDB refuses half a surrogate pair, which is the only kind that `stringify` escapes. */
function listOf(cells: Json[]): string {
  const json = JSON.stringify(cells);
  return json.includes("\\ud") ? json.replace(/\\\\|\\ud[89a-f]../g, (it) => (it === "\\\\" ? it : "\uFFFD")) : json;
}

function packRows(table: Table): PackedTable {
  const batches = Array.from({ length: Math.ceil(table.rows.length / BATCH_ROWS) }, (): string[] => []);
  const columns = table.names.map((name, at) => {
    const cells = cellsAt(table, at);
    const column = columnType(table, cells);
    for (const [index, batch] of batches.entries()) {
      const part = cells.slice(index * BATCH_ROWS, (index + 1) * BATCH_ROWS);
      batch.push(listOf(column.convert ? part.map((cell) => converted(column, cell)) : part));
    }
    return { name, type: column.type };
  });
  return { columns, batches, origin: table.origin };
}

function packLines(text: string): PackedTable {
  const batches: string[][] = [];
  for (let start = 0; start < text.length; ) {
    const end = text.indexOf("\n", Math.min(start + BATCH_CHARACTERS, text.length - 1));
    batches.push([text.slice(start, end)]);
    start = end + 1;
  }
  return { batches };
}

const { storePath, id, asLines }: TableJob = workerData;
const content = readContent(storePath, id);
const table = asLines ? undefined : dataIn(content);
parentPort?.postMessage(table ? packRows(table) : packLines(plainText(content)));
