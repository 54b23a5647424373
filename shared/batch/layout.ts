import { isJsonObject, type Json, type JsonObject } from "../json.ts";

const DEEPEST_PATH = 3;
const MOST_COLUMNS = 5;
const SHORT_TEXT = 80;

/** An argument, or a part of one, and its value in each call that has it. */
export interface Field {
  path: string[];
  /** By the call's index. */
  values: Map<number, Json>;
}

export interface Entry {
  path: string[];
  value: Json;
}

export interface Column extends Field {
  /** The length of its longest value, up to that of a short text. */
  width: number;
}

/** Calls of one tool. What is shared, a call's cells and what stands below it are together exactly its arguments. */
export interface Layout {
  shared: Entry[];
  columns: Column[];
  /** By the call's index: what is too long, too rare or too much for a column. */
  below: Entry[][];
  /** All that differs, wherever it stands. */
  fields: Field[];
}

export function nameOf(path: string[]): string {
  return path.map((name) => (/^[^\s".[]+$/.test(name) ? name : JSON.stringify(name))).join(".");
}

/** A text stands without quotes, unless it could then be taken for something else. */
export function textOf(value: Json): string {
  // A line break in JSON text is never inside a string.
  if (typeof value !== "string")
    return JSON.stringify(value, null, 1).replace(/(,?)\n */g, (_, comma) => comma && ", ");
  const isBlock = /\S\n+\s*\S/.test(value);
  const isAmbiguous = /^$|^(true|false|null|—|-?[\d.]+(e[+-]?\d+)?)$|^[\s"[{]|\s$/i.test(value);
  return isAmbiguous && !isBlock ? JSON.stringify(value) : value;
}

export interface Excerpt {
  text: string;
  /** How many characters are not shown. */
  clipped: number;
}

export function excerptOf(whole: string, characters: number, lines: number): Excerpt {
  const start = whole.slice(0, characters).split("\n", lines).join("\n");
  const text = start.length < whole.length ? start.replace(/[\ud800-\udbff]$/, "") : start;
  return { text, clipped: whole.length - text.length };
}

function fieldsIn(objects: JsonObject[], parent: string[], shared: Entry[]): Field[] {
  const byName = new Map<string, Map<number, Json>>();
  for (const [index, object] of objects.entries()) {
    for (const [name, value] of Object.entries(object))
      byName.set(name, (byName.get(name) ?? new Map()).set(index, value));
  }
  return [...byName].flatMap(([name, values]) => {
    const path = [...parent, name];
    const all = [...values.values()];
    if (all.length < objects.length) return { path, values };
    const [value = null] = all;
    const json = JSON.stringify(value);
    if (all.every((it) => JSON.stringify(it) === json)) {
      shared.push({ path, value });
      return [];
    }
    // An empty object has no fields, and so would not be shown.
    const parts = all.filter(isJsonObject).filter((it) => Object.keys(it).length > 0);
    return parts.length === all.length && path.length < DEEPEST_PATH ? fieldsIn(parts, path, shared) : { path, values };
  });
}

/** The arguments that are `together`, such as an old text and a new one, stay whole and in one place. */
export function layoutOf(calls: JsonObject[], together: ReadonlySet<string> = new Set()): Layout {
  const part = (isTogether: boolean): JsonObject[] =>
    calls.map((call) => Object.fromEntries(Object.entries(call).filter(([name]) => together.has(name) === isTogether)));
  const entriesOf = (values: JsonObject = {}): Entry[] =>
    Object.entries(values).map(([name, value]) => ({ path: [name], value }));
  const shared: Entry[] = [];
  const fields = fieldsIn(part(false), [], shared);
  const wholes = part(true);
  const wholeFields = fieldsIn(wholes, [], []);
  if (wholeFields.length === 0) shared.push(...entriesOf(wholes[0]));
  const columns: Column[] = [];
  const below = wholes.map((values) => (wholeFields.length > 0 ? entriesOf(values) : []));
  for (const field of fields) {
    const texts = [...field.values.values()].map(textOf);
    const short = texts.filter((text) => text.length <= SHORT_TEXT && !text.includes("\n"));
    const isCommon = texts.length > 1 && texts.length > calls.length / 5;
    if (isCommon && short.length >= texts.length * 0.8 && columns.length < MOST_COLUMNS) {
      const width = short.reduce((most, { length }) => Math.max(most, length), nameOf(field.path).length);
      columns.push({ ...field, width: Math.min(width, SHORT_TEXT) });
    } else for (const [index, value] of field.values) below[index]?.push({ path: field.path, value });
  }
  return { shared, columns, below, fields: [...fields, ...wholeFields] };
}
