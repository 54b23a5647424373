import { isJsonObject } from "../../../shared/json.ts";
import type { Masker } from "../masker.ts";

const PROSE = new Set(["description", "title"]);
/** In a schema these hold values that go back to the server, whatever their keys are called. */
const VALUES = new Set(["const", "enum", "default"]);

/** Masks descriptions and titles only. A password can be an ordinary word, and a name with a hole in it is useless. */
export function maskProse<T>(value: T, masker: Masker, parentKey = ""): T {
  if (Array.isArray(value)) return value.map((item) => maskProse(item, masker)) as T;
  if (!isJsonObject(value)) return value;
  const entries = Object.entries(value).map(([key, item]) => {
    if (typeof item === "string") return [key, PROSE.has(key) ? masker.mask(item) : item];
    return [key, VALUES.has(key) && parentKey !== "properties" ? item : maskProse(item, masker, key)];
  });
  return Object.fromEntries(entries);
}
