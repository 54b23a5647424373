import type { Content } from "../../../../shared/content.ts";
import { formatCount } from "../../../../shared/format.ts";
import { type Json, type JsonObject, rounded } from "../../../../shared/json.ts";
import { isExactNumber, numberText } from "../../../../shared/numbers.ts";
import { PICTURE_LIMITS } from "../../../../shared/pictures.ts";
import { type Table, tableOf } from "../../../../shared/table/table.ts";
import { type Columns, resolveFields, type Use } from "./chart-fields.ts";

const NUMBER = /^\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i;
const DATE_WITHOUT_TIME = /^\d{4}(-\d\d){0,2}$/;
const LONGEST_EXAMPLE = 40;

function isNumeric(cell: Json): boolean {
  return typeof cell === "number" || (typeof cell === "string" && NUMBER.test(cell));
}

/** CSV has only text, and databases send decimals as text. What it stands for depends on what the chart does with it. */
function typed(name: string, stored: Json[], uses: Set<Use>, isUtc: boolean): Json[] {
  const cells = stored.map((cell) => (isExactNumber(cell) ? numberText(cell) : rounded(cell)));
  const filled = cells.filter((cell) => cell !== null && cell !== "");
  // JavaScript reads a bare date as UTC, and a local axis would show it on the day before.
  if (uses.has("time") && filled.every((cell) => DATE_WITHOUT_TIME.test(String(cell))))
    return cells.map((cell) => (cell ? `${cell}T00:00:00${isUtc ? "Z" : ""}` : null));

  if (uses.has("measure")) {
    if (filled.every((cell) => typeof cell === "boolean")) return cells;
    if (!filled.some(isNumeric)) {
      const example = JSON.stringify(filled[0]).slice(0, LONGEST_EXAMPLE);
      throw new Error(
        `The field "${name}" is drawn as a quantity, but holds no numbers. Its first value is ${example}.`,
      );
    }
  } else {
    // Ids, postcodes and versions would lose digits as numbers.
    const losesDigits = (cell: Json): boolean => String(Number(cell)) !== String(cell);
    const isName = (cell: Json): boolean => losesDigits(cell) && (uses.has("label") || !String(cell).includes("."));
    if (!filled.every(isNumeric) || filled.some(isName)) return cells;
  }
  return cells.map((cell) => (isNumeric(cell) ? Number(cell) : null));
}

function tableFor(id: string, content: Content): Table {
  const table = tableOf(content);
  if (table.rows.length <= PICTURE_LIMITS.rows) return table;
  const [has, limit] = [table.rows.length, PICTURE_LIMITS.rows].map(formatCount);
  throw new Error(
    `The result "${id}" has ${has} rows, and a chart draws at most ${limit}. Group them in a query first.`,
  );
}

/** The rows of each result, ready for this chart. Throws when the chart asks for what they do not hold. */
export function rowsFor(spec: JsonObject, results: [id: string, content: Content][]): Map<string, JsonObject[]> {
  const tables = results.map(([id, content]) => {
    const table = tableFor(id, content);
    const columns: Columns = new Map(table.names.map((name) => [name, new Set()]));
    return { id, table, columns };
  });
  resolveFields(spec, new Map(tables.map(({ id, columns }) => [id, columns])));
  const isUtc = /"(timeUnit|unit|type)":"(binned)?utc|"utc":true/.test(JSON.stringify(spec));
  return new Map(
    tables.map(({ id, table: { names, rows }, columns }) => {
      const cells = [...columns].map(([name, uses], at) =>
        typed(
          name,
          rows.map((row) => row[at] ?? null),
          uses,
          isUtc,
        ),
      );
      return [id, rows.map((_, row) => Object.fromEntries(names.map((name, at) => [name, cells[at]?.[row] ?? null])))];
    }),
  );
}
