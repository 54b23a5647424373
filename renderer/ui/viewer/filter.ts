import { compareNumerals, isNumeral } from "./cells.ts";

type Test = (cells: string[]) => boolean;

const CONDITION = /^(?:"([^"]*)"|([^\s"<>=!:]+))\s*(!=|<=|>=|[=<>:])\s*(?:"([^"]*)"?|(\S*))/;
const WORDS = /^(?:"([^"]*)"?|(\S+))/;
/** A minus before a digit is a sign. */
const EXCLUSION = /^-(?=[^\s\d.])/;

const ORDERS: Record<string, (order: number) => boolean> = {
  "=": (order) => order === 0,
  "!=": (order) => order !== 0,
  "<": (order) => order < 0,
  "<=": (order) => order <= 0,
  ">": (order) => order > 0,
  ">=": (order) => order >= 0,
};

function holding(words: string): (cell: string) => boolean {
  const pattern = new RegExp(RegExp.escape(words), "i");
  return (cell) => pattern.test(cell);
}

/** What cannot be compared, such as a word with a number, is unequal, and neither less nor more. */
function orderOf(cell: string, value: string): number {
  if (isNumeral(value)) return isNumeral(cell) ? compareNumerals(cell, value) : Number.NaN;
  if (cell === value) return 0;
  return cell === "" ? Number.NaN : cell < value ? -1 : 1;
}

/** The test that `text` starts with, and its length. One that is still being typed has no test yet. */
function firstTerm(text: string, names: string[]): { length: number; test?: Test } {
  const [condition, quotedName, name = quotedName, sign = "", quoted, value = quoted] = CONDITION.exec(text) ?? [];
  const column = names.findIndex((it) => it.toLowerCase() === name?.toLowerCase());
  if (condition && column >= 0) {
    if (!value && quoted === undefined) return { length: condition.length };
    const [wanted, fits] = [(value ?? "").toLowerCase(), ORDERS[sign]];
    const holds = fits ? (cell: string) => fits(orderOf(cell.trim().toLowerCase(), wanted)) : holding(wanted);
    return { length: condition.length, test: (cells) => holds(cells[column] ?? "") };
  }
  const [term = text, phrase, words = phrase] = WORDS.exec(text) ?? [];
  const holds = holding(words ?? "");
  return { length: term.length, test: words ? (cells) => cells.some(holds) : undefined };
}

/** Reads a filter such as `timeout -health region=eu total>100`, of which all must hold. Null keeps everything. */
export function filterFor(text: string, names: string[] = []): Test | null {
  const tests: Test[] = [];
  for (let rest = text.trim(); rest !== ""; ) {
    const start = EXCLUSION.test(rest) ? 1 : 0;
    const { length, test } = firstTerm(rest.slice(start), names);
    if (test) tests.push(start > 0 ? (cells) => !test(cells) : test);
    rest = rest.slice(start + length).trimStart();
  }
  return tests.length > 0 ? (cells) => tests.every((test) => test(cells)) : null;
}
