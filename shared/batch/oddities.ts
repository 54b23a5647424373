import { revealHidden } from "../hidden-characters.ts";
import { isContainer, type Json, type JsonObject } from "../json.ts";
import { isJsonNumber } from "../numbers.ts";
import { type Field, nameOf } from "./layout.ts";

/** How a call differs in kind from those beside it. */
export interface Oddity {
  words: string;
  /** The argument that it is about. */
  path?: string[];
}

/** The keys whose kind is unlike most: all but a kind that four in five have, or the rare among a few common ones. */
function outliers(kinds: [key: number, kind: string][]): number[] {
  const total = kinds.length;
  if (total < 3) return [];
  const groups = [...Map.groupBy(kinds, ([, kind]) => kind).values()];
  const usual = groups.find(({ length }) => length >= total * 0.8);
  const odd = groups.filter((group) => (usual ? group !== usual : group.length <= Math.max(1, total / 20))).flat();
  return usual || odd.length <= Math.max(1, total / 10) ? odd.map(([key]) => key) : [];
}

function typeOf(value: Json): string {
  return isJsonNumber(value) ? "number" : value === null ? "null" : Array.isArray(value) ? "list" : typeof value;
}

function part(pattern: RegExp): (value: Json) => string {
  return (value) => (typeof value === "string" && pattern.exec(value.slice(0, 1_000))?.[1]) || "";
}

/** About where a row cuts a value short. */
const LONG_TEXT = 600;

const programOf = part(/^\s*(\S+)/);

/** What values that all differ may still have in common. The first that tells a call apart is named. */
const LIKENESSES: [words: string, kindOf: (value: Json) => string, names?: RegExp][] = [
  ["Another", (value) => JSON.stringify(value)],
  ["Another type of", typeOf],
  ["Another host in", part(/^[a-z][a-z\d+.-]*:\/\/([^/?#]*)/i)],
  ["Another domain in", part(/^[^\s@]+@([^\s@]+)$/)],
  ["Another folder in", part(/^((?:~|[a-z]:)?[/\\](?:[^/\\\n]+[/\\]){0,2})/i)],
  ["Goes up a folder in", part(/(?:^|[/\\])(\.\.)[/\\]/)],
  ["Another length of", (value) => String(JSON.stringify(value).length > LONG_TEXT)],
  ["Another first word in", (value) => programOf(value).toLowerCase(), /^(command|cmd|sql|statement)$/i],
];

/** Whether any key or text in a value has a character that a reader would miss. */
export function holdsHidden(value: Json): boolean {
  if (typeof value === "string") return revealHidden(value) !== value;
  return isContainer(value) && Object.entries(value).some(([key, item]) => holdsHidden(key) || holdsHidden(item));
}

/** For each call, by its arguments alone. `fields` are those of the calls' layout. */
export function odditiesOf(calls: JsonObject[], fields: Field[]): Oddity[][] {
  const found = calls.map((): Oddity[] => []);
  const few = Math.max(1, calls.length / 5);
  for (const { path, values } of fields) {
    const name = nameOf(path);
    const add = (index: number, words: string): unknown => found[index]?.push({ words: `${words} ${name}`, path });
    if (values.size <= few) for (const index of values.keys()) add(index, "Extra argument");
    else if (calls.length - values.size <= few)
      for (const index of calls.keys()) if (!values.has(index)) add(index, "No");

    const named = new Set<number>();
    for (const [words, kindOf, names] of values.size > few ? LIKENESSES : []) {
      if (names && !names.test(path.at(-1) ?? "")) continue;
      for (const index of outliers([...values].map(([index, value]) => [index, kindOf(value)]))) {
        if (!named.has(index)) add(index, words === "Another" && Array.isArray(values.get(index)) ? "Other" : words);
        named.add(index);
      }
    }
    for (const [index, value] of values)
      if (holdsHidden(value) || holdsHidden(path)) add(index, "Hidden characters in");
  }

  const seen = new Set<string>();
  for (const [index, values] of fields.length > 0 ? calls.entries() : []) {
    const json = JSON.stringify(values);
    if (seen.has(json)) found[index]?.push({ words: "Repeats another row" });
    seen.add(json);
  }
  return found;
}
