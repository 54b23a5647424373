import { csvFormatRows, dsvFormat } from "d3-dsv";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { columnsOf } from "./columns.ts";
import { distinctNames } from "./rows.ts";
import { tableIn, tableOf } from "./table.ts";

const texts = (...all) => ({ blocks: all.map((text) => ({ type: "text", text })) });
const csvFile = (text) => ({ blocks: [{ type: "resource", uri: "file:///export.csv", text }] });
const shown = ({ names, rows }) => [names, ...rows].map((row) => row.join("|")).join(" / ");
const ROWS = '[{"id":1,"city":"Oslo"},{"id":2,"city":"Lima"}]';

test.each(
  Object.entries({
    "a list": texts(ROWS),
    "JSON Lines with a byte order mark": texts('\uFEFF{"id":1,"city":"Oslo"}\r\n\r\n{"city":"Lima","id":2}\r\n'),
    "structured content": { ...texts("Found 2."), structured: { rows: JSON.parse(ROWS) } },
    "the longest list": texts(`{"links":[{"rel":"next"}],"data":{"orders":{"nodes":${ROWS}}}}`),
    "rows beside more fields": texts(`{"rows":${ROWS},"fields":[{"name":"id"},{"name":"city"},{"name":"x"}]}`),
    "lists under names": texts('{"columns":[{"name":"id"},{"name":"city"}],"rows":[[1,"Oslo"],[2,"Lima"]]}'),
    "rows amid prose": texts(`Found 2 rows [of 9]:\n\`\`\`json\n${ROWS}\n\`\`\`\nAsk for more.`),
    "rows in a second text": texts("Results:", ROWS),
    "a text for each row": texts('{"id":1,"city":"Oslo"}', '{"id":2,"city":"Lima"}'),
    "what Python prints": texts(`[{'id': Decimal('1'), 'city': 'Oslo'}, {'id': 2, 'city': "Lima"}]`),
    CSV: texts('\uFEFF"id","city"\r\n1,"Oslo"\r\n\r\n2,Lima\r\n,\r\n'),
    "semicolons under a title": texts("Orders, by city;\n\nid;city\n1;Oslo\n2;Lima"),
    "a declared delimiter": texts("sep=|\nid|city\n1|Oslo\n2|Lima"),
    "tabs, with one too many": texts("id\tcity\n1\tOslo\t\n2\tLima\t\n"),
    "spaces after commas": texts("id, city\n1, Oslo\n2, Lima"),
    "CSV in a fence": texts("```csv\nid,city\n1,Oslo\n2,Lima\n```\n"),
    Markdown: texts("Two:\n\n| id | city |\n|---:|---|\n| 1 | Oslo |\n| 2 | Lima |\n\nDone."),
    psql: texts(" id | city\n----+------\n  1 | Oslo\n  2 | Lima\n(2 rows)"),
    mysql: texts("+----+------+\n| id | city |\n+----+------+\n| 1 | Oslo |\n| 2 | Lima |\n+----+------+"),
  }),
)("rows are found in %s", (_, content) => {
  expect(shown(tableIn(content))).toBe("id|city / 1|Oslo / 2|Lima");
});

test.each([
  "2026-03-01 10:00:00,123 INFO started\n2026-03-01 10:00:01,456 WARN slow\n2026-03-01 10:00:02,789 INFO done",
  '[10:00:01] GET /a {"ms":3}\n[10:00:02] GET /b {"ms":4}',
  "First, we looked at it.\nThen, we left.\nLater, we came back.",
  "let a = 1;\nlet b = 2;\nf(a,b);",
  "1,2,3\n4,5,6",
])("%j is lines, and none is lost", (text) => {
  expect(tableOf(texts(`${text.replaceAll("\n", "\r\n")}\r\n`)).rows).toEqual(
    text.split("\n").map((line, at) => [at + 1, line]),
  );
});

test.each([
  [texts("[]"), "value"],
  [texts('{"items":[],"total":0}'), "value"],
  [texts('{"id":7}'), "id / 7"],
  [texts('[{"a": NaN, "b": "NaN"}]'), "a|b / |NaN"],
  [texts("[7,8]"), "value / 7 / 8"],
  [texts('[{"a":1},{"A":2,"":3}]'), "a|A_2|Column 3 / 1|| / |2|3"],
  [texts("a,b,c\n1,2,3\n4,5\n6,7,8,9\n1,2,3"), "a|b|c|Column 4 / 1|2|3| / 4|5|| / 6|7|8|9 / 1|2|3|"],
  [texts("id,city\n1,Oslo"), "id|city / 1|Oslo"],
  [csvFile("email\na@example.com"), "email / a@example.com"],
  [csvFile("1,Oslo\n2,Lima"), "Column 1|Column 2 / 1|Oslo / 2|Lima"],
  [csvFile("id,city\n"), "id|city"],
])("an odd shape keeps its count of rows: %j", (content, expected) => {
  expect(shown(tableOf(content))).toBe(expected);
});

test.each([
  [",", ["007", "12"], "VARCHAR"],
  [",", ["+4712345678", "12"], "VARCHAR"],
  [",", ["12", "", "NULL"], "BIGINT"],
  [",", ["12.50", "1,234.5"], "DECIMAL(18,1)"],
  [";", ["12,55", "1.234,5", "1 234", "n/a"], "DECIMAL(18,2)"],
  [";", ["1,234", "5"], "VARCHAR"],
  [";", ["1.234", "5"], "VARCHAR"],
  [",", ["1,2", "3"], "VARCHAR"],
  [",", ["TRUE", "false"], "BOOLEAN"],
  [",", ["2024-02-29", "2026-12-31"], "DATE"],
  [",", ["2026-02-29", "2026-12-31"], "VARCHAR"],
  [",", ["01/02/2026", "02/01/2026"], "VARCHAR"],
  [",", ["2026-03-01 10:00", "2026-03-01T10:00:01.5"], "TIMESTAMP"],
  [",", ["2026-03-01T10:00:00Z", "2026-03-01 10:00:00+02"], "TIMESTAMPTZ"],
])("with %s between cells, %j is %s", (delimiter, cells, type) => {
  const text = dsvFormat(delimiter).formatRows([["id", "x"], ...cells.map((cell) => ["a", cell])]);
  expect(columnsOf(tableOf(texts(text)))[1]).toEqual({ name: "x", type });
});

test("any cells come back from CSV, and any headings become distinct names", async () => {
  const cell = fc.string({ unit: fc.constantFrom("a", "A", "1", " ", ",", ";", '"', "\n", "é", "_2") });
  await fc.assert(
    fc.property(fc.array(fc.tuple(cell, cell), { minLength: 1 }), (pairs) => {
      const rows = pairs.map((pair) => ["x", ...pair]);
      expect(tableIn(texts(csvFormatRows([["id", "b", "c"], ...rows])))?.rows).toEqual(rows);
      const names = distinctNames(pairs.flat()).map((name) => name.toLowerCase());
      expect(new Set(names).size).toBe(2 * pairs.length);
    }),
    { seed: 16 },
  );
});

test("a few wide rows among very many make no table of empty cells", () => {
  const wide = Object.fromEntries(Array.from({ length: 900 }, (_, at) => [`key${at}`, at]));
  expect(tableOf(texts(JSON.stringify([wide, ...Array(30_000).fill({ a: 1 })]))).names).toEqual(["value"]);
  expect(tableOf(texts(`a,b\n${"1,2\n".repeat(30_000)}${Object.keys(wide)}`)).format).toBe("lines");
});
