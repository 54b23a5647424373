import { plural } from "../../../shared/format.ts";
import { type Column, excerpt, type Row, type Search, type Sheet } from "./sheet.ts";
import type { Table } from "./tables.ts";

const WIDEST_COLUMN = 60;

export class TableSheet implements Sheet {
  readonly count: number;
  readonly summary: string;
  readonly columns: Column[];
  readonly #records: string[][];

  constructor({ names, records, origin }: Table) {
    this.#records = records;
    this.count = records.length;
    this.summary = plural(records.length, "row") + (origin ? ` in ${origin}` : "");
    this.columns = names.map((name, column) => {
      const longest = records.reduce((most, record) => Math.max(most, record[column]?.length ?? 0), name.length);
      return { name: name.slice(0, WIDEST_COLUMN), width: Math.min(WIDEST_COLUMN, longest) };
    });
  }

  rows(start: number, end: number, { pattern, current }: Search): Row[] {
    return this.#records.slice(start, end).map((record, offset) => ({
      number: start + offset + 1,
      cells: this.columns.map(({ width }, column) =>
        excerpt(record[column] ?? "", width, pattern, (start + offset) * this.columns.length + column === current),
      ),
    }));
  }

  *places(pattern: RegExp): Iterable<number> {
    for (const [row, record] of this.#records.entries())
      for (const [column, cell] of record.entries())
        if (cell.search(pattern) >= 0) yield row * this.columns.length + column;
  }

  reveal(cell: number): number {
    return Math.floor(cell / this.columns.length);
  }
}
