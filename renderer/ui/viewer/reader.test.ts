import * as fc from "fast-check";
import { expect, test } from "vitest";
import { partsOf } from "../../../shared/content-parts.ts";
import { tableOf } from "../../../shared/table/table.ts";
import { Reader } from "./reader.ts";

function read(...texts) {
  const reader = new Reader();
  reader.load(JSON.stringify({ blocks: texts.map((text) => ({ type: "text", text })) }));
  const { views } = reader.open(0);
  function show(wish = {}) {
    const layout = reader.layOut({ view: views[0], width: 40, words: "", step: 0, ...wish });
    const rows = reader.rows(0, layout.count);
    const cells = rows.map((row) => row.cells.map((pieces) => pieces.map(({ text }) => text).join("")));
    const current = rows.flatMap((row) => row.cells.flat()).filter(({ mark }) => mark === "current");
    return { ...layout, rows, cells, current: current.map(({ text }) => text).join("") };
  }
  return { views, show };
}

test.each([
  ["a JSON list", '[{"a":1},{"a":2,"b":"x,y"}]'],
  ["a list in an object", '{"total":2,"items":[{"a":1},{"a":2,"b":"x,y"}]}'],
  ["JSON Lines", '{"a":1}\n{"a":2,"b":"x,y"}\n'],
  ["CSV", 'a,b\r\n1,\r\n2,"x,y"\r\n'],
  ["TSV", "a\tb\n1\t\n2\tx,y"],
  ["Markdown", "Found:\n\n| a | b |\n|---|:-:|\n| 1 | |\n| 2 | x,y |\n\nThat is all."],
])("%s is a table", (_kind, text) => {
  const { columns, cells } = read(text).show({ view: "table" });
  expect([columns.map(({ name }) => name), ...cells].map((row) => row.join("|"))).toEqual(["a|b", "1|", "2|x,y"]);
});

test.each([
  ["prose", "Well, hello.\nYes, you."],
  ["a log", "2030-01-01 10:00:00,123 up\n2030-01-01 10:00:01,456 down"],
  ["broken JSON", '{"a": '],
  ["JSON nested too deeply", "[".repeat(5_000) + "]".repeat(5_000)],
  ["nothing", ""],
])("%s is only text", (_kind, text) => {
  expect(read(text).views.filter((view) => view !== "sql")).toEqual(["text"]);
});

test("a long number keeps its digits in the table and the tree", () => {
  const { show } = read('{"id":9007199254740993}', '{"id":{"in":[12345678901234567890]}}');
  expect(show().cells).toEqual([["9007199254740993"], ['{"in":[12345678901234567890]}']]);
  expect(show({ view: "tree" }).cells.at(-1)).toEqual(["0", "12345678901234567890"]);
});

test("a match shows even deep in a long value inside a closed branch", () => {
  const records = Array.from({ length: 300 }, (_, id) => ({ id, log: `${"x".repeat(500)} (${id})` }));
  const { show } = read(JSON.stringify(records));
  expect(show({ view: "tree" }).count).toBe(300);
  expect(show({ view: "tree", words: "X (299)" })).toMatchObject({
    count: 302,
    current: "x (299)",
    matches: { row: 301 },
  });
  expect(show({ words: "9)", step: -1 })).toMatchObject({ current: "9)", matches: { count: 30, index: 29, row: 299 } });
});

test("wrapping loses nothing, splits no character, and marks a match across rows", async () => {
  const line = fc.string({ unit: fc.constantFrom("a", "b", ".", "😀"), maxLength: 30 });
  const lines = fc.array(line, { maxLength: 8 }).map((it) => [...it, "end"]);
  const property = fc.property(
    lines,
    fc.integer({ min: 1, max: 9 }),
    fc.constantFrom("\n", "\r\n"),
    fc.nat(),
    (all, width, lineEnd, step) => {
      const text = all.join(lineEnd);
      const { rows, cells, matches, current } = read(text).show({ width, words: "A.", step });
      expect(rows.map(({ number }, at) => (number > 1 ? lineEnd : "") + cells[at][0]).join("")).toBe(text);
      expect(rows.flatMap(({ number }) => number ?? [])).toEqual(all.map((_, at) => at + 1));
      expect(cells.every(([row]) => row.isWellFormed() && row.length <= width + 1)).toBe(true);
      expect([matches.count, current]).toEqual([text.split("a.").length - 1, text.includes("a.") ? "a." : ""]);
    },
  );
  await fc.assert(property, { seed: 1 });
});

/** What the viewer marks, and where it scrolls to, when it is opened on a citation. */
function cited(content, unit, first, wish = {}) {
  const reader = new Reader();
  const { main } = reader.load(JSON.stringify(content), { unit, first, last: first });
  const layout = reader.layOut({
    view: reader.open(main).citedIn,
    width: 5,
    words: "",
    step: 0,
    seeksCited: true,
    ...wish,
  });
  const rows = reader.rows(0, layout.count);
  const marked = rows.filter(({ isCited }) => isCited);
  expect(rows[layout.citedRow]).toBe(marked[0]);
  return { reader, text: marked.flatMap(({ cells }) => cells.flat().map(({ text }) => text)).join("") };
}

test("a cited line is the one that SQL gives that number, however the text is divided", async () => {
  const text = fc.string({ unit: fc.constantFrom("a", "b", "long line", "\n", "\r\n"), maxLength: 8 });
  const block = fc.oneof(
    text.map((text) => ({ type: "text", text })),
    text.map((text) => ({ type: "resource", uri: "x://a", text })),
    fc.constant({ type: "image", mimeType: "image/png", data: "" }),
  );
  const property = fc.property(fc.array(block, { maxLength: 3 }), (blocks) => {
    const { rows } = tableOf({ blocks });
    expect(new Reader().measure(JSON.stringify({ blocks }))).toEqual({ line: rows.length, row: rows.length });
    for (const [n, line] of rows) expect(cited({ blocks }, "line", n).text).toBe(line);
  });
  await fc.assert(property, { seed: 1 });
});

test("a cited row keeps its number when it is sorted and filtered, and what is saved is what is shown", () => {
  const blocks = [{ type: "text", text: "id,total\na,9\nb,100\nc,1\nd,20" }];
  const { reader, text } = cited({ blocks }, "row", 1, { filter: "total>1", sort: { column: 1, isDescending: true } });
  expect([text, reader.rows(0, 9).map(({ number }) => number)]).toEqual(["a9", [2, 4, 1]]);
  expect(reader.file("csv")).toBe("\ufeffid,total\r\nb,100\r\nd,20\r\na,9\r\n");
});

test("filtered lines keep their numbers, and Find looks only at them", () => {
  const { rows, cells, matches, summary } = read("up a\ndown a\r\nup b\ndown b").show({ filter: "down", words: "a" });
  expect([rows.map(({ number }) => number), cells.flat()]).toEqual([
    [2, 4],
    ["down a", "down b"],
  ]);
  expect([matches.count, summary]).toEqual([1, "2 of 4 lines"]);
});

test("a server's name for a resource suggests only a plain file name", () => {
  const blocks = ["x://a/..\\..\\.profile", "x://a/", "file:///logs/app.log"].map((uri) => ({
    type: "resource",
    uri,
    text: "",
  }));
  expect(partsOf({ blocks }).map(({ fileName }) => fileName)).toEqual(["profile.txt", "result.txt", "app.log"]);
});

test.each(["[]", "{}"])("%s opens as text, since its tree would be blank", (text) => {
  expect(read(text).show().cells).toEqual([[text]]);
});
