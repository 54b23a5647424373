import { formatCount, plural } from "../../../shared/format.ts";
import { revealHidden } from "../../../shared/hidden-characters.ts";
import type { Table } from "../../../shared/table/table.ts";
import { cellText, isNumeral, type Sort, sorted } from "./cells.ts";
import { filterFor } from "./filter.ts";
import { between, type Column, excerpt, isWithin, type Row, type Search, type Sheet } from "./sheet.ts";

const WIDEST_COLUMN = 60;
/** It pushes nothing out of sight, and is often a line of a log. */
const WIDEST_LAST_COLUMN = 400;
const LONGEST_TITLE = 1_000;
/** For the arrow in its heading. */
const SORT_MARK = 2;

export class TableSheet implements Sheet {
  readonly columns: Column[];
  readonly #table: Table;
  readonly #records: string[][];
  /** The positions of the records that are shown, in the order that they are shown in. */
  #shown: number[];

  constructor(table: Table) {
    const records = table.rows.map((row) => row.map(cellText));
    this.#table = table;
    this.#records = records;
    this.#shown = between(0, records.length);
    this.columns = table.names.map((name, column) => {
      const cells = records.map((record) => record[column] ?? "").filter(Boolean);
      const longest = cells.reduce((most, cell) => Math.max(most, cell.length), name.length + SORT_MARK);
      return {
        name: name.slice(0, WIDEST_COLUMN),
        width: Math.min(column === table.names.length - 1 ? WIDEST_LAST_COLUMN : WIDEST_COLUMN, longest),
        isNumeric: cells.length > 0 && cells.every(isNumeral),
      };
    });
  }

  get count(): number {
    return this.#shown.length;
  }

  get summary(): string {
    const { rows, origin } = this.#table;
    const share = this.count < rows.length ? `${formatCount(this.count)} of ` : "";
    return share + plural(rows.length, "row") + (origin ? ` in ${origin}` : "");
  }

  #record(position: number): string[] {
    return this.#records[position] as string[];
  }

  arrange(filter: string, sort?: Sort): void {
    const keeps = filterFor(filter, this.#table.names);
    const kept = between(0, this.#records.length).filter((position) => keeps?.(this.#record(position)) ?? true);
    this.#shown = sort ? sorted(kept, (at) => this.#record(at)[sort.column] ?? "", sort.isDescending) : kept;
  }

  shownTable(): Table {
    return { ...this.#table, rows: this.#shown.map((position) => this.#table.rows[position] ?? []) };
  }

  rowOf(number: number): number {
    return this.#shown.indexOf(number - 1);
  }

  rows(start: number, end: number, { pattern, current, cited }: Search): Row[] {
    return this.#shown.slice(start, end).map((position, offset) => ({
      number: position + 1,
      isCited: isWithin(position + 1, cited),
      titles: this.#record(position).map((cell, column) =>
        cell.length > (this.columns[column]?.width ?? 0) ? revealHidden(cell.slice(0, LONGEST_TITLE)) : undefined,
      ),
      cells: this.columns.map(({ width }, column) => {
        const isCurrent = (start + offset) * this.columns.length + column === current;
        return excerpt(this.#record(position)[column] ?? "", width, pattern, isCurrent);
      }),
    }));
  }

  *places(pattern: RegExp): Iterable<number> {
    for (const [row, position] of this.#shown.entries())
      for (const [column, cell] of this.#record(position).entries())
        if (cell.search(pattern) >= 0) yield row * this.columns.length + column;
  }

  reveal(cell: number): number {
    return Math.floor(cell / this.columns.length);
  }
}
