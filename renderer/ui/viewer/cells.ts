// Cells are compared as the text that is shown, since a database sends its exact numbers as strings and CSV has no others.
import type { Json } from "../../../shared/json.ts";
import { compareNumbers, typedNumber } from "../../../shared/numbers.ts";

export interface Sort {
  column: number;
  isDescending: boolean;
}

const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** Ascending, descending, and then as stored. */
export function nextSort(sort: Sort | undefined, column: number): Sort | undefined {
  if (sort?.column !== column) return { column, isDescending: false };
  return sort.isDescending ? undefined : { column, isDescending: true };
}

export function orderOf(sort: Sort | undefined, column: number): "ascending" | "descending" | undefined {
  if (sort?.column !== column) return undefined;
  return sort.isDescending ? "descending" : "ascending";
}

export function cellText(value: Json | undefined): string {
  if (value === null || value === undefined) return "";
  return typeof value === "string" ? value : JSON.stringify(value);
}

export function isNumeral(text: string): boolean {
  return NUMBER.test(text);
}

/** Exact. The digits are looked at only when the nearest doubles are the same. */
export function compareNumerals(a: string, b: string, nearA = Number(a), nearB = Number(b)): number {
  if (nearA !== nearB) return nearA < nearB ? -1 : 1;
  return a === b ? 0 : compareNumbers(typedNumber(a) ?? 0, typedNumber(b) ?? 0);
}

/** Numbers by value, then words, then empty cells, in either direction. Equal cells keep their order. */
export function sorted(positions: number[], textAt: (position: number) => string, isDescending: boolean): number[] {
  const cells = positions.map((position) => {
    const text = textAt(position).trim();
    return { position, text, near: Number(text) };
  });
  const kinds = Object.groupBy(cells, ({ text }) => (text === "" ? "empty" : isNumeral(text) ? "numbers" : "words"));
  const { numbers = [], words = [], empty = [] } = kinds;
  const sign = isDescending ? -1 : 1;
  const { compare } = new Intl.Collator();
  numbers.sort((a, b) => sign * compareNumerals(a.text, b.text, a.near, b.near));
  words.sort((a, b) => sign * compare(a.text, b.text));
  return [...numbers, ...words, ...empty].map(({ position }) => position);
}
