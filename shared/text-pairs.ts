import type { JsonObject } from "./json.ts";
import { spacedName } from "./languages.ts";

/** A word in the old text's name, and what stands in its place in the new text's. */
const COUNTERPARTS: Record<string, string[]> = {
  old: ["new"],
  original: ["new", "modified", "updated", "replacement"],
  previous: ["new"],
  find: ["replace", "replace with", "replacement"],
  search: ["replace", "replace with", "replacement"],
  before: ["after"],
};
/** These read better whole, one above the other. */
const NO_TEXT = /\b(date|dir|file|id|key|name|password|path|status|time)$/;

/** From the name of each old text to that of the new text which replaces it. */
export function pairsIn(values: JsonObject): Map<string, string> {
  const texts = Object.keys(values).filter((name) => typeof values[name] === "string");
  const free = new Map(texts.map((name) => [spacedName(name), name]));
  const pairs = new Map<string, string>();
  for (const name of texts) {
    const words = spacedName(name).split(" ");
    const at = words.findIndex((word) => Object.hasOwn(COUNTERPARTS, word));
    const word = words[at];
    // `before` and `after` are mostly dates or cursors.
    if (!word || NO_TEXT.test(words.join(" ")) || (word === "before" && !String(values[name]).includes("\n"))) continue;
    const wanted = (COUNTERPARTS[word] ?? []).flatMap((other) => [words.with(at, other).join(" "), other]);
    if (values.operation === "find_replace") wanted.push("content");
    const found = wanted.find((it) => free.has(it)) ?? "";
    const partner = free.get(found);
    if (partner === undefined || partner === name || pairs.has(partner) || [...pairs.values()].includes(name)) continue;
    pairs.set(name, partner);
    free.delete(found);
  }
  return pairs;
}
