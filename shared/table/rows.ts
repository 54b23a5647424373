import type { Json } from "../json.ts";

export const MAX_COLUMNS = 1_000;
export const MAX_ROWS = 4_000_000;
const MAX_CELLS = 20_000_000;

/** Missing cells count too: a few long rows among a million short ones would otherwise fill the memory. */
export function isWithinLimits(rows: number, columns: number): boolean {
  return columns > 0 && columns <= MAX_COLUMNS && rows <= MAX_ROWS && rows * columns <= MAX_CELLS;
}

export interface Table {
  format: "json" | "csv" | "markdown" | "lines";
  /** No two are the same, whatever their case. */
  names: string[];
  /** Each has a cell for every name. Cells of CSV and Markdown are text as written. What is missing is null. */
  rows: Json[][];
  /** Where it was found, when the document holds more than this. */
  origin?: string;
  /** Of CSV. It tells whether a comma can be the decimal mark. */
  delimiter?: string;
}

const columnReaders = new WeakMap<Table, (() => Json[])[]>();

/** Its rows are put together only if someone asks for them. SQL takes a column at a time. */
export function tableOfColumns(names: string[], columns: (() => Json[])[]): Table {
  let rows: Json[][] | undefined;
  const byRow = (cells: Json[][]): Json[][] => (cells[0] ?? []).map((_, row) => cells.map((it) => it[row] ?? null));
  const table: Table = {
    format: "json",
    names,
    get rows() {
      rows ??= byRow(columns.map((read) => read()));
      return rows;
    },
  };
  columnReaders.set(table, columns);
  return table;
}

export function cellsAt(table: Table, column: number): Json[] {
  return columnReaders.get(table)?.[column]?.() ?? table.rows.map((row) => row[column] ?? null);
}

/** SQL ignores the case of names, and takes none that is empty. */
export function distinctNames(headings: string[]): string[] {
  const written = new Set(headings.map((heading) => heading.toLowerCase()));
  const taken = new Set<string>();
  return headings.map((heading, at) => {
    const wanted = heading.replaceAll("\0", "").toWellFormed() || `Column ${at + 1}`;
    const isFree = (name: string): boolean =>
      !taken.has(name) && (name === heading.toLowerCase() || !written.has(name));
    let name = wanted;
    for (let count = 2; !isFree(name.toLowerCase()); count++) name = `${wanted}_${count}`;
    taken.add(name.toLowerCase());
    return name;
  });
}
