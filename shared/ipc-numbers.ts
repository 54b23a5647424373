// Structured cloning refuses an exact number. It crosses as a set that holds its text, which no JSON can imitate.
import { replaceAll } from "./json.ts";
import { isExactNumber } from "./numbers.ts";

export function packNumbers<T>(value: T): T {
  return replaceAll(value, (it) => (isExactNumber(it) ? new Set([it.rawJSON]) : undefined));
}

export function unpackNumbers<T>(value: T): T {
  return replaceAll(value, (it) => (it instanceof Set ? JSON.rawJSON([...it].join()) : undefined));
}
