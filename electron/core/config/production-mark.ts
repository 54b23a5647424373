import distance from "damerau-levenshtein";
import { isContainer, isJsonObject, type Json } from "../../../shared/json.ts";
import type { Edit } from "./edits.ts";

const KEY = "production";

/** Also `prod`, `isProduction` and `prodution`, since overlooking one would let a wildcard rule loose on production. */
export function isMarkKey(key: string): boolean {
  const plain = key.toLowerCase().replace(/^is|[^a-z]/g, "");
  return plain === "prod" || (Math.abs(plain.length - KEY.length) <= 2 && distance(plain, KEY).steps <= 2);
}

function marksIn(raw: Json): [key: string, value: Json][] {
  const fields = isJsonObject(raw) ? Object.entries(raw) : [];
  return fields.filter(([key, value]) => key === KEY || (isMarkKey(key) && !isContainer(value)));
}

/** Only a plain `false` means that it is not. */
export function isMarked(raw: Json): boolean {
  return marksIn(raw).some(([, value]) => value !== false);
}

export function markWarnings(raw: Json): string[] {
  return marksIn(raw)
    .filter(([key, value]) => value !== false && (key !== KEY || value !== true))
    .map(([key, value]) => `"${key}": ${JSON.stringify(value)} counts as "${KEY}": true. Write that, or false.`);
}

export function withoutMark(raw: Json): Json {
  const keys = new Set(marksIn(raw).map(([key]) => key));
  return isJsonObject(raw) ? Object.fromEntries(Object.entries(raw).filter(([key]) => !keys.has(key))) : raw;
}

export function markEdits({ path, raw }: { path: string[]; raw: Json }, isProduction: boolean): Edit[] {
  const misspelt = marksIn(raw).filter(([key]) => key !== KEY);
  return [...misspelt.map(([key]): Edit => [[...path, key], undefined]), [[...path, KEY], isProduction || undefined]];
}
