import type { Span } from "../../../shared/citations.ts";
import type { Table } from "../../../shared/table/table.ts";
import type { Sort } from "./cells.ts";

export type ViewKind = "table" | "tree" | "text" | "sql";

export interface Piece {
  text: string;
  mark?: "match" | "current";
}

export interface Row {
  /** A line's or a record's number. A wrapped line has it on its first row. */
  number?: number;
  isCited?: boolean;
  cells: Piece[][];
  /** More of each cell that is cut short. */
  titles?: (string | undefined)[];
  node?: { id: number; depth: number; isOpen?: boolean };
}

export interface Column {
  name: string;
  /** In characters. */
  width: number;
  isNumeric: boolean;
}

/** A place is a sheet's own number for where a match is: an offset, a cell or a node. */
export interface Search {
  pattern: RegExp | null;
  current?: number;
  cited?: Span;
}

/** One way to show a document, as rows of equal height. */
export interface Sheet {
  readonly count: number;
  readonly summary: string;
  readonly columns?: Column[];
  /** Long texts are wrapped or cut at this many characters. */
  fit?(width: number): void;
  toggle?(node: number): void;
  /** Lines and records keep their numbers, however they are filtered and sorted. */
  arrange?(filter: string, sort?: Sort): void;
  shownTable?(): Table;
  /** The row that shows the line or record with this number, or -1. */
  rowOf?(number: number): number;
  rows(start: number, end: number, search: Search): Row[];
  /** In reading order. */
  places(pattern: RegExp): Iterable<number>;
  /** The row of a place, which this brings out of hiding. */
  reveal(place: number): number;
}

export function isWithin(number: number, span: Span | undefined): boolean {
  return span !== undefined && number >= span.first && number <= span.last;
}

export function patternFor(words: string): RegExp | null {
  return words === "" ? null : new RegExp(words.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi");
}

const BEFORE_MATCH = 8;

/** A value on one line of `width` characters: its start, or the surroundings of its first match. */
export function excerpt(value: string, width: number, pattern: RegExp | null, isCurrent: boolean): Piece[] {
  const oneLine = (text: string): string => text.toWellFormed().replace(/\r?\n/g, "↵").replaceAll("\t", " ");
  const match = pattern && value.matchAll(pattern).next().value;
  const [from, to] = match ? [match.index, match.index + match[0].length] : [0, 0];
  const start = to < width || value.length <= width ? 0 : Math.max(0, from - BEFORE_MATCH);
  const end = Math.max(to, start + (value.length <= width ? width : width - 2));
  const pieces: Piece[] = [
    { text: (start > 0 ? "…" : "") + oneLine(value.slice(start, from)) },
    { text: oneLine(value.slice(from, to)), mark: isCurrent ? "current" : "match" },
    { text: oneLine(value.slice(to, end)) + (end < value.length ? "…" : "") },
  ];
  return pieces.filter(({ text }) => text !== "");
}

/** The position of the last item that is at most `value`, or 0. */
export function lastAtMost(ascending: number[], value: number): number {
  let [low, high] = [0, ascending.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((ascending[middle] ?? 0) <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

export function between(start: number, end: number): number[] {
  return Array.from({ length: Math.max(0, end - start) }, (_, offset) => start + offset);
}
