import { dsvFormat } from "d3-dsv";
import { isContainer, type Json, type JsonObject } from "../../../shared/json.ts";

const MOST_COLUMNS = 200;
const LONGEST_HEADING = 60;
const SAMPLE_LENGTH = 100_000;
const SAMPLE_ROWS = 20;
const MARKDOWN_RULE = /^(?=.*\|)(?=.*-)[ \t|:-]+$/m;

export interface Table {
  names: string[];
  records: string[][];
  /** Where it was found, when the document holds more than this. */
  origin?: string;
}

function areRecords(value: Json): value is JsonObject[] {
  return Array.isArray(value) && value.length > 0 && value.every((it) => isContainer(it) && !Array.isArray(it));
}

function cellText(value: Json | undefined): string {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}

/** A list of objects, or the longest such list among an object's fields. */
export function tableInJson(json: Json): Table | undefined {
  if (!areRecords(json)) {
    if (!isContainer(json) || Array.isArray(json)) return undefined;
    const lists = Object.entries(json).filter((entry): entry is [string, JsonObject[]] => areRecords(entry[1]));
    const [longest] = lists.sort(([, a], [, b]) => b.length - a.length);
    const table = longest && tableInJson(longest[1]);
    return table && { ...table, origin: `“${longest[0].slice(0, LONGEST_HEADING)}”` };
  }
  const keys = new Set<string>();
  for (const record of json) for (const key of Object.keys(record)) keys.add(key);
  if (keys.size === 0 || keys.size > MOST_COLUMNS) return undefined;
  const names = [...keys];
  const records = json.map((it) => names.map((name) => (Object.hasOwn(it, name) ? cellText(it[name]) : "")));
  return { names, records };
}

/** A record with more cells than there are headings gets columns for them. */
function headed([headings = [], ...records]: string[][]): Table | undefined {
  const length = records.reduce((most, record) => Math.max(most, record.length), headings.length);
  if (records.length === 0 || length > MOST_COLUMNS) return undefined;
  return { names: Array.from({ length }, (_, column) => headings[column] || `Column ${column + 1}`), records };
}

function markdownCells(line: string): string[] {
  const cells = line
    .trim()
    .replace(/^\||(?<!\\)\|$/g, "")
    .split(/(?<!\\)\|/);
  return cells.map((cell) => cell.trim().replaceAll("\\|", "|"));
}

function markdownTable(text: string): Table | undefined {
  if (!MARKDOWN_RULE.test(text.slice(0, SAMPLE_LENGTH))) return undefined;
  const lines = text.trim().split(/\r?\n/);
  const rule = lines.findIndex((line, at) => lines[at - 1]?.includes("|") && MARKDOWN_RULE.test(line));
  if (rule < 0) return undefined;
  const after = lines.findIndex((line, at) => at > rule && !line.includes("|"));
  const table = headed(
    [lines[rule - 1] ?? "", ...lines.slice(rule + 1, after < 0 ? undefined : after)].map(markdownCells),
  );
  return table && { ...table, origin: rule > 1 || after >= 0 ? "the text's first table" : undefined };
}

function delimitedTable(text: string, delimiter: string): Table | undefined {
  const { parseRows } = dsvFormat(delimiter);
  const sample = parseRows(text.slice(0, SAMPLE_LENGTH).trimEnd());
  if (text.length > SAMPLE_LENGTH) sample.pop();
  const [headings = [], ...first] = sample.slice(0, SAMPLE_ROWS);
  // Prose has a space after its commas, and a log with one comma in each line starts with its time.
  const isHeading = (name: string): boolean => name.length <= LONGEST_HEADING && !/^\s|\d:\d\d/.test(name);
  const isRegular = headings.length > 1 && first.every(({ length }) => length === headings.length);
  return isRegular && first.length > 0 && headings.every(isHeading) ? headed(parseRows(text)) : undefined;
}

export function tableInText(text: string): Table | undefined {
  return markdownTable(text) ?? delimitedTable(text, "\t") ?? delimitedTable(text, ",");
}
