// Structured cloning refuses an exact number. It crosses as a set that holds its text, which no JSON can imitate.
import { isExactNumber } from "./numbers.ts";

/** Copies only the lists and objects in which something was replaced. */
function replaced(value: unknown, replace: (value: object) => unknown): unknown {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
  const replacement = replace(value);
  if (replacement) return replacement;
  const fields = value as Record<string, unknown>;
  let copy: typeof fields | undefined;
  for (const key of Object.keys(fields)) {
    const field = replaced(fields[key], replace);
    if (Object.is(field, fields[key])) continue;
    copy ??= (Array.isArray(value) ? [...value] : { ...value }) as typeof fields;
    copy[key] = field;
  }
  return copy ?? value;
}

export function packNumbers<T>(value: T): T {
  return replaced(value, (it) => isExactNumber(it) && new Set([it.rawJSON])) as T;
}

export function unpackNumbers<T>(value: T): T {
  return replaced(value, (it) => it instanceof Set && JSON.rawJSON([...it].join())) as T;
}
