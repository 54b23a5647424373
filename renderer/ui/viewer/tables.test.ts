import { csvParseRows } from "d3-dsv";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson } from "../../../shared/json.ts";
import { numberFrom } from "../../../shared/numbers.ts";
import { sorted } from "./cells.ts";
import { filterFor } from "./filter.ts";
import { toCsv, toJson } from "./table-files.ts";

const inOrder = (cells, isDescending = false) => sorted([...cells.keys()], (at) => cells[at], isDescending);

/** Thousandths, written as a decimal. Many lie too close together for a double to tell them apart. */
const amount = fc
  .tuple(fc.constantFrom(0n, 10n ** 22n, -(10n ** 22n)), fc.bigInt(-30n, 30n), fc.constantFrom("", "0", "e0"))
  .map(([base, offset, ending]) => {
    const value = base + offset * 100n;
    const digits = String(value < 0n ? -value : value).padStart(4, "0");
    return { value, text: `${value < 0n ? "-" : ""}${digits.slice(0, -3)}.${digits.slice(-3)}${ending}` };
  });

test("numbers sort by their exact value, equal ones keep their order, and empty cells come last", async () => {
  const column = fc.array(
    fc.oneof({ weight: 5, arbitrary: amount }, { weight: 1, arbitrary: fc.constant({ text: "" }) }),
  );
  const property = fc.property(column, fc.boolean(), (cells, isDescending) => {
    const [full, empty] = [true, false].map((it) => [...cells.keys()].filter((at) => Boolean(cells[at].text) === it));
    full.sort((a, b) => (isDescending ? -1 : 1) * Number(cells[a].value - cells[b].value) || a - b);
    const texts = cells.map(({ text }) => text);
    expect(inOrder(texts, isDescending)).toEqual([...full, ...empty]);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("words follow the numbers of their column in either direction", () => {
  const cells = ["n/a", "10", "", "Zoë", "9", "émile", " -1e3 "];
  expect(inOrder(cells).map((at) => cells[at])).toEqual([" -1e3 ", "9", "10", "émile", "n/a", "Zoë", ""]);
  expect(inOrder(cells, true).map((at) => cells[at])).toEqual(["10", "9", " -1e3 ", "Zoë", "n/a", "émile", ""]);
});

test.each([
  ["ANN eu", "a"],
  ['"ann lee"', "a"],
  ["-eu", "bc"],
  ["-5", "b"],
  ["region=EU", "a"],
  ['region=""', "c"],
  ["region != eu", "bc"],
  ["-region:u", "c"],
  ["total > 9007199254740992", "a"],
  ["total<=-5.0", "b"],
  ['"paid on">=2030-02', "b"],
  ["level=warn", "c"],
  ["total>", "abc"],
  ["(", ""],
])("the filter %s keeps %j", (filter, kept) => {
  const rows = {
    a: ["Ann Lee", "eu", "9007199254740993", "2030-01-31"],
    b: ["Lee Ann", "us", "-5", "2030-02-01"],
    c: ["level=warn", "", "n/a", ""],
  };
  const keeps = filterFor(filter, ["Name", "region", "total", "paid on"]) ?? (() => true);
  const names = Object.keys(rows).filter((name) => keeps(rows[name]));
  expect(names.join("")).toBe(kept);
});

const pieces = [...'=+-@＝ \t\r\n;,"1.é😀\u00a0', "SUM(A1)", "a"];
const word = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 6 });
const cell = fc.oneof(
  word,
  amount.map(({ text }) => numberFrom(text)),
  fc.constantFrom(null, true, [-1], { a: "=1" }),
);
const table = fc.uniqueArray(word, { minLength: 1, maxLength: 3 }).chain((names) =>
  fc.record({
    format: fc.constant("json"),
    names: fc.constant(names),
    rows: fc.array(fc.array(cell, { minLength: names.length, maxLength: names.length }), { maxLength: 4 }),
  }),
);
const shown = (value) => (typeof value === "string" ? value : value === null ? "" : JSON.stringify(value));

test("a CSV file holds every cell, and none that a spreadsheet would run", async () => {
  const property = fc.property(table, (it) => {
    const file = toCsv(it);
    const cells = csvParseRows(file.slice(1));
    expect(file[0]).toBe("\ufeff");
    expect(cells.map((row) => row.map((text) => text.replaceAll("'", "")))).toEqual(
      [it.names, ...it.rows].map((row) => row.map(shown)),
    );
    for (const text of cells.flat())
      if (/^(\s*[=+\-@＝]|[\t\r])/.test(text)) expect(text).toMatch(/^-[\d.]+(e\+?\d+)?$/);
    // In many countries a spreadsheet splits at semicolons instead. A line may then start with a negative number.
    for (const text of file.slice(1).split(/[;\t\r\n]/)) expect(text).not.toMatch(/^[ "]*([=+@＝]|-(?![\d.]))/);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test("a CSV file leaves numbers as they are written", () => {
  const rows = [[-5, "-1.50", numberFrom("-9007199254740993"), "-1+1", "+49151"]];
  expect(toCsv({ format: "json", names: ["=a", "b", "c", "d", "e f"], rows })).toBe(
    `\ufeff"'=a",b,c,d,e f\r\n-5,-1.50,-9007199254740993,"'-1+1","'+49151"\r\n`,
  );
});

test("a JSON file holds every value exactly", async () => {
  const property = fc.property(table, (it) => {
    const rows = parseJson(toJson(it)).map((row) => it.names.map((name) => row[name]));
    expect(JSON.stringify(rows)).toBe(JSON.stringify(it.rows));
  });
  await fc.assert(property, { seed: 1 });
});

test("in JSON, a CSV column becomes numbers only if all of it is", () => {
  const rows = [
    ["007", "1.50"],
    ["8", ""],
  ];
  expect(toJson({ format: "csv", names: ["__proto__", "price"], rows })).toBe(
    '[\n  {"__proto__": "007", "price": 1.50},\n  {"__proto__": "8", "price": null}\n]\n',
  );
});
