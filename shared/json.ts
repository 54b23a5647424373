import { type JsonNumber, mayHoldExactNumber, numberFrom } from "./numbers.ts";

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
