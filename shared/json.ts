import { isExactNumber, type JsonNumber, mayHoldExactNumber, numberFrom, toDouble } from "./numbers.ts";

export type Json = null | boolean | JsonNumber | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function isContainer(value: unknown): value is Json[] | JsonObject {
  return typeof value === "object" && value !== null && !JSON.isRawJSON(value);
}

export function isJsonObject(value: unknown): value is JsonObject {
  return isContainer(value) && !Array.isArray(value);
}

function keepDigits(_key: string, value: unknown, { source }: { source?: string }): unknown {
  return typeof value === "number" && source ? numberFrom(source) : value;
}

/** `JSON.parse` without rounding: a 64-bit id that lost its last digits would name another record. */
export function parseJson<T = Json>(text: string): T {
  // A reviver makes parsing several times slower.
  return mayHoldExactNumber(text) ? JSON.parse(text, keepDigits) : JSON.parse(text);
}

/** `value` with each object that `replace` has a stand-in for replaced. Only the lists and objects around those are copied. */
export function replaceAll<T>(value: T, replace: (item: object) => unknown, originals?: WeakMap<object, object>): T {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
  const standIn = replace(value);
  if (standIn !== undefined) return standIn as T;
  const fields = value as Record<string, unknown>;
  let copy: typeof fields | undefined;
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    const field = replaceAll(fields[key], replace, originals);
    if (Object.is(field, fields[key])) continue;
    copy ??= (Array.isArray(value) ? [...value] : { ...value }) as typeof fields;
    copy[key] = field;
  }
  if (copy) originals?.set(copy, value);
  return (copy ?? value) as T;
}

/** As `JSON.parse` would have read it, for code that knows only doubles. `originals` learns what each copy stands for. */
export function rounded<T>(value: T, originals?: WeakMap<object, object>): T {
  return replaceAll(value, (item) => (isExactNumber(item) ? toDouble(item) : undefined), originals);
}

/** It goes no deeper than `limit`, so it can guard other recursive code. */
export function nestsDeeperThan(value: unknown, limit: number): boolean {
  if (!isContainer(value)) return false;
  if (limit === 0) return true;
  for (const item of Array.isArray(value) ? value : Object.values(value)) {
    if (nestsDeeperThan(item, limit - 1)) return true;
  }
  return false;
}

export function optionalText(value: Json | undefined): string | undefined {
  return typeof value === "string" && value ? value : undefined;
}
