import { hash } from "node:crypto";
import { isJsonObject, rounded } from "../../../shared/json.ts";
import { isExactNumber, plainNumber } from "../../../shared/numbers.ts";

function canonical(_key: string, value: unknown): unknown {
  if (isExactNumber(value)) return plainNumber(value);
  return isJsonObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}

/** Equal for values that differ only in the order of their keys, or in how a number is spelt. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, canonical);
}

export function fingerprint(value: unknown): string {
  return hash("sha256", canonicalJson(value)).slice(0, 32);
}

const known = new WeakMap<object, string>();

/** For a listed tool, which never changes. Its numbers are rounded, as they are in the fingerprints that homes hold. */
export function fingerprintOnce(value: object): string {
  const found = known.get(value) ?? fingerprint(rounded(value));
  known.set(value, found);
  return found;
}
