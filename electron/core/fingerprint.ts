import { hash } from "node:crypto";
import { isJsonObject } from "../../shared/json.ts";

function sortKeys(_key: string, value: unknown): unknown {
  return isJsonObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}

/** Equal for values that differ only in the order of their keys. */
export function fingerprint(value: unknown): string {
  return hash("sha256", JSON.stringify(value, sortKeys)).slice(0, 32);
}

const known = new WeakMap<object, string>();

/** For an object that never changes, such as a listed tool. */
export function fingerprintOnce(value: object): string {
  const found = known.get(value) ?? fingerprint(value);
  known.set(value, found);
  return found;
}
