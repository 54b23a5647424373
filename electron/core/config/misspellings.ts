import type { Json } from "../../../shared/json.ts";
import { entrySchema } from "./server-entry.ts";

const FIELDS = Object.keys(entrySchema.shape);

/** Whether they are the same but for one letter that is added, left out, changed or swapped with the next. */
function isNear(a: string, b: string): boolean {
  const at = a.split("").findIndex((letter, index) => letter !== b[index]);
  if (at < 0) return b.length - a.length <= 1;
  const isSwap = a[at] === b[at + 1] && a[at + 1] === b[at];
  const skips = [[1, 0], [0, 1], isSwap ? [2, 2] : [1, 1]] as const;
  return skips.some(([inA, inB]) => a.slice(at + inA) === b.slice(at + inB));
}

/** Other hosts have keys of their own, so an unknown one is remarked on only when it is nearly a missing field. */
export function misspellingsIn(entry: Record<string, Json | undefined>): string[] {
  const missing = FIELDS.filter((field) => entry[field] === undefined);
  return Object.keys(entry).flatMap((key) => {
    const meant = !FIELDS.includes(key) && missing.find((field) => isNear(field.toLowerCase(), key.toLowerCase()));
    return meant ? `"${key}" is not read. Did you mean "${meant}"?` : [];
  });
}
