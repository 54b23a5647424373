import type { Json } from "../../../shared/json.ts";
import { isNumberText } from "../../../shared/numbers.ts";
import type { Table } from "../../../shared/table/table.ts";
import { cellText, isNumeral } from "./cells.ts";

export type FileFormat = "csv" | "json";

/** Without it, Excel reads a file in the system's old code page. */
const BYTE_ORDER_MARK = "\ufeff";
/** Where a formula could begin. A spreadsheet that splits at semicolons or tabs also starts cells inside a quoted one. */
const FORMULA_START = /(^|[;\t\r\n])(?=(?:[^\S\t\r\n]|["\0])*[=+\-@＝＋－＠])/g;
const PLAIN_WORDS = /^\p{L}[\p{L}\p{N}_ ]*$/u;

function csvField(text: string): string {
  if (text === "" || PLAIN_WORDS.test(text) || (isNumeral(text) && !text.startsWith("+"))) return text;
  return `"${text
    .replace(FORMULA_START, "$1'")
    .replace(/^[\t\r\n]/, "'$&")
    .replaceAll('"', '""')}"`;
}

/** An apostrophe goes before whatever a spreadsheet would run. Numbers stay as they are, negative ones too. */
export function toCsv({ names, rows }: Table): string {
  // A line with nothing on it would be skipped.
  const line = (cells: Json[]): string => `${cells.map((cell) => csvField(cellText(cell))).join(",") || '""'}\r\n`;
  return BYTE_ORDER_MARK + [names, ...rows].map(line).join("");
}

/** One object to a line. A column of a text's table becomes numbers if all of it is, so that `007` stays text. */
export function toJson({ format, names, rows }: Table): string {
  const isWritten = format === "csv" || format === "markdown";
  const fields = names.map((name, at) => {
    const key = JSON.stringify(name);
    const areNumbers = isWritten && rows.every((row) => !row[at] || isNumberText(cellText(row[at])));
    return (row: Json[]) => `${key}: ${areNumbers ? cellText(row[at]) || "null" : JSON.stringify(row[at] ?? null)}`;
  });
  return `[${rows.map((row) => `\n  {${fields.map((field) => field(row)).join(", ")}}`).join(",")}\n]\n`;
}
