import { jsonIn } from "../content-json.ts";
import { isContainer, isJsonObject, type Json, type JsonObject } from "../json.ts";
import { pythonAsJson } from "./python-literal.ts";
import { distinctNames, isWithinLimits, MAX_COLUMNS, type Table, tableOfColumns } from "./rows.ts";

const DEEPEST_LIST = 6;
const MOST_STATEMENTS = 10;
const LONGEST_PATH = 60;
const MOST_PROSE = 2_000;
const MOST_PROSE_LINES = 5;
const FROM_PYTHON = /^[[\s]*\{\s*'|": ?(NaN|-?Infinity)/;
/** What database servers call the two halves of an answer. */
const HEADING_KEYS = ["columns", "fields", "headers", "meta"];
const ROW_KEYS = ["rows", "data", "values", "records", "results"];

interface Found {
  path: string[];
  length: number;
  table(): Table | undefined;
}

function fromObjects(objects: JsonObject[]): Table | undefined {
  const [keys, seen] = [[] as string[], new Set<string>()];
  for (const object of objects) {
    let at = 0;
    // Nearly always, each object has the keys of the first.
    for (const key in object) {
      if (keys[at++] === key || seen.has(key)) continue;
      seen.add(key);
      keys.push(key);
    }
    if (keys.length > MAX_COLUMNS) return undefined;
  }
  const columns = keys.map((key) => (): Json[] => {
    const isInherited = key in Object.prototype;
    return objects.map((it) => (isInherited && !Object.hasOwn(it, key) ? null : (it[key] ?? null)));
  });
  return isWithinLimits(objects.length, keys.length) ? tableOfColumns(distinctNames(keys), columns) : undefined;
}

function headingsIn(value: Json | undefined): string[] | undefined {
  if (!Array.isArray(value) || value.length === 0 || value.length > MAX_COLUMNS) return undefined;
  const names = value.map((it) => (isJsonObject(it) ? it.name : it));
  return names.every((name) => typeof name === "string") ? names : undefined;
}

/** Some database servers answer with a list of statements, each of which holds its rows. */
function isStatement({ rows }: JsonObject): boolean {
  return Array.isArray(rows) && rows.every(isContainer);
}

function* listsIn(value: Json, path: string[]): Generator<Found> {
  if (Array.isArray(value) && value.length > 0 && value.every(isJsonObject)) {
    if (value.length > MOST_STATEMENTS || !value.every(isStatement))
      yield { path, length: value.length, table: () => fromObjects(value) };
    else
      for (const [at, item] of value.entries())
        yield* listsIn(item, path.toSpliced(-1, 1, `${path.at(-1) ?? ""}[${at}]`));
  }
  if (!isJsonObject(value) || path.length === DEEPEST_LIST) return;
  const rowKey = ROW_KEYS.find((key) => Array.isArray(value[key]));
  const headingKey = rowKey && HEADING_KEYS.find((key) => headingsIn(value[key]));
  if (rowKey && headingKey) {
    const [headings = [], rows] = [headingsIn(value[headingKey]), value[rowKey] as Json[]];
    if (rows.every((row): row is Json[] => Array.isArray(row) && row.length === headings.length)) {
      const table = (): Table => ({ format: "json", names: distinctNames(headings), rows });
      yield { path: [...path, rowKey], length: rows.length, table };
    }
  }
  for (const [key, field] of Object.entries(value)) if (key !== headingKey) yield* listsIn(field, [...path, key]);
}

/** A list of objects, or the longest such list in a document. Rows may also be lists, beside their columns' names. */
export function tableInJson(json: Json): Table | undefined {
  const [longest] = [...listsIn(json, [])].sort((a, b) => b.length - a.length);
  const table = longest?.table();
  if (!table || !longest?.path.length) return table;
  table.origin = `“${longest.path.join(".").slice(0, LONGEST_PATH)}”`;
  return table;
}

/** A list has a row for each value, and an object is one row. */
export function tableOfOtherJson(json: Json): Table | undefined {
  const ofValues = (values: Json[]): Table => ({ format: "json", names: ["value"], rows: values.map((it) => [it]) });
  if (Array.isArray(json)) return ofValues(json);
  if (!isJsonObject(json)) return undefined;
  // A search that found nothing must not count as one row.
  const foundNothing = [...ROW_KEYS, "items", "result"].some((key) => Array.isArray(json[key]) && !json[key].length);
  return foundNothing ? ofValues([]) : fromObjects([json]);
}

function isProse(text: string): boolean {
  return text.length <= MOST_PROSE && (text.match(/\S.*/g) ?? []).length <= MOST_PROSE_LINES;
}

/** Servers put a sentence, a code fence or a warning around their rows, and those in Python often print them. */
function jsonAmidProse(text: string): Json | undefined {
  const start = text.slice(0, MOST_PROSE).search(/(?<=^|:)[ \t\uFEFF]*(\[\s*[{\]]|\{\s*["'])/m);
  if (start < 0) return undefined;
  const end = Math.max(text.lastIndexOf("]"), text.lastIndexOf("}")) + 1;
  if (!isProse(text.slice(0, start)) || !isProse(text.slice(end))) return undefined;
  const inner = text.slice(start, end).trim();
  const json = jsonIn(inner) ?? (FROM_PYTHON.test(inner) ? jsonIn(pythonAsJson(inner)) : undefined);
  // One object in a few lines of a log is not what they are about.
  return json !== undefined && (inner.length > text.length / 2 || Array.isArray(json) || tableInJson(json))
    ? json
    : undefined;
}

/** Several texts are a row each, or pages of one list. */
export function jsonInTexts(texts: string[]): Json | undefined {
  const values = texts.map((text) => jsonIn(text) ?? jsonAmidProse(text));
  if (!texts.every((text, at) => values[at] !== undefined || isProse(text))) return undefined;
  const found = values.filter((value) => value !== undefined);
  if (found.length <= 1) return found[0];
  const lists = found.filter((value) => Array.isArray(value));
  return lists.length > 0 ? lists.flat() : found;
}
