import { isJsonObject, type Json } from "../../../shared/json.ts";
import { isJsonNumber } from "../../../shared/numbers.ts";

const MAX_DEPTH = 4;
const MAX_KEYS = 16;

/** Such as `{rows: [200 × {id: number}], next: null}`. A list is described by its first element. */
export function shapeOf(value: Json | undefined, depth = 0): string {
  if (Array.isArray(value))
    return value.length === 0 ? "[]" : `[${value.length} × ${depth < MAX_DEPTH ? shapeOf(value[0], depth + 1) : "…"}]`;
  if (isJsonNumber(value)) return "number";
  if (!isJsonObject(value)) return value === null ? "null" : typeof value;
  const keys = Object.keys(value);
  const shown = depth < MAX_DEPTH ? keys.slice(0, MAX_KEYS) : [];
  const fields = shown.map((key) => `${key.slice(0, 40)}: ${shapeOf(value[key], depth + 1)}`);
  return `{${[...fields, ...(keys.length > shown.length ? [`${keys.length - shown.length} more keys`] : [])].join(", ")}}`;
}
