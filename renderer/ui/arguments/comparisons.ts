import { isContainer, type Json, type JsonObject } from "../../../shared/json.ts";
import { pairsIn } from "../../../shared/text-pairs.ts";
import { isPatch } from "../diff/patch.ts";

const DEEPEST_DIFF = 4;
const MOST_ENTRIES = 200;

/** One line of the list. `name` is the steps to the value, of which there are several on the way to a diff. */
export type Row = { name: (string | number)[] } & (
  | { kind: "value"; value: Json; siblings: JsonObject }
  | { kind: "pair"; newName: string; before: string; after: string }
  | { kind: "patch"; patch: string }
);

function rowsIn(container: JsonObject | Json[], path: Row["name"], compares: boolean): Row[] {
  const siblings = Array.isArray(container) ? {} : container;
  const pairs = compares ? pairsIn(siblings) : new Map<string, string>();
  const partners = new Set(pairs.values());
  const groups = Object.entries(container).map(([key, value]): Row[] => {
    const name = [...path, Array.isArray(container) ? Number(key) : key];
    const newName = pairs.get(key);
    if (partners.has(key)) return [];
    if (newName !== undefined)
      return [{ name, kind: "pair", newName, before: String(value), after: String(siblings[newName]) }];
    if (compares && typeof value === "string" && isPatch(value)) return [{ name, kind: "patch", patch: value }];
    const opens =
      compares && isContainer(value) && name.length < DEEPEST_DIFF && Object.keys(value).length <= MOST_ENTRIES;
    const inner = opens ? rowsIn(value, name, true) : [];
    return inner.some(isDiff) && inner.length <= MOST_ENTRIES ? inner : [{ name, kind: "value", value, siblings }];
  });
  // A diff is tall, and what stands beside it, such as the path or `dryRun`, says how to read it.
  const order = (rows: Row[]): number => (Array.isArray(container) ? 0 : Number(rows.some(isDiff)));
  return groups.sort((a, b) => order(a) - order(b)).flat();
}

export function isDiff({ kind }: Row): boolean {
  return kind !== "value";
}

/** Every argument is in exactly one row. With `compares`, an old and a new text share one. */
export function rowsOf(values: JsonObject, compares: boolean): Row[] {
  return rowsIn(values, [], compares);
}
