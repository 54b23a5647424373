import * as fc from "fast-check";
import { expect, test } from "vitest";
import { plainText } from "../../../shared/table/table.ts";
import { contentText } from "./content-text.ts";
import { prepareContent } from "./excerpt.ts";
import { QueryError } from "./json-query.ts";
import { readResult } from "./read-result.ts";

const BUDGET = 1_500;
const ofText = (text) => ({ blocks: [{ type: "text", text }] });
const longText = fc
  .tuple(fc.string({ unit: "grapheme", minLength: 1 }), fc.nat(900))
  .map(([text, times]) => text.repeat(times));

test("an excerpt fits its budget in whole characters, and paging gives back all of the text", async () => {
  await fc.assert(
    fc.asyncProperty(longText, async (text) => {
      const { ref, stored } = await prepareContent(ofText(text), null, BUDGET);
      const sent = (stored.excerpt[0] as { text: string }).text;
      expect(Buffer.byteLength(sent)).toBeLessThanOrEqual(BUDGET);
      expect(sent.isWellFormed()).toBe(true);
      expect(ref.shortened ? sent.includes(`read_result with id: "${ref.id}"`) : sent === text).toBe(true);

      let read = "";
      for (let offset: string | undefined = "0"; offset; ) {
        const page = await readResult(ofText(text), { offset: Number(offset) }, BUDGET);
        read += page.slice(0, page.lastIndexOf("\n"));
        offset = /offset: (\d+)\.\]$/.exec(page)?.[1];
      }
      expect(read).toBe(text);
    }),
    { seed: 4 },
  );
});

const sentOf = async (content, budget = BUDGET) => (await prepareContent(content, null, budget)).stored.excerpt[0].text;

test("the notice comes first, and of what is far too large only 4 kB is sent, in whole lines", async () => {
  const log = (lines) => {
    const text = "INFO a line of twenty-five\n".repeat(lines);
    return { ...ofText(text), structured: { content: text } };
  };
  const [slightly, far] = [await sentOf(log(4_000), 100_000), await sentOf(log(10_000), 100_000)];
  expect([slightly.length > 75_000, far.length > 3_500, far.length <= 4_000]).toEqual([true, true, true]);
  const [notice, ...lines] = far.trimEnd().split("\n");
  expect(notice).toMatch(/^\[Shortened: this has 270000 characters in 10000 lines.*"n" BIGINT, "line" VARCHAR\. Call/);
  expect(new Set(lines)).toEqual(new Set(["INFO a line of twenty-five", "[…]"]));
});

test.each([300, 30_000])("a shortened table of %i rows tells the types that its last row needs", async (count) => {
  const orders = Array.from({ length: count }, (_, id) => ({ id, total: id === count - 1 ? 0.25 : 1, "a\nb": "x" }));
  const answer = { data: { statements: [{ sql: "SELECT", rows: orders }] } };
  const [notice] = (await sentOf(ofText(JSON.stringify(answer)))).split("\n");
  expect(notice).toContain(
    `${count} rows, from “data.statements[0].rows”: "id" BIGINT, "total" DECIMAL(18,2), "a b" VARCHAR. As JSON its shape is {data:`,
  );
});

test("a table of many columns still fits the least budget", async () => {
  const wide = Object.fromEntries(Array.from({ length: 900 }, (_, at) => [`名${at}`.repeat(9), { a: { b: 1 } }]));
  const sent = await sentOf(ofText(JSON.stringify({ ["名".repeat(99)]: [wide, wide] })), 1_000);
  expect([Buffer.byteLength(sent) <= 1_000, /and 8\d\d more\./.test(sent)]).toEqual([true, true]);
});

test("find takes its text literally, and numbers lines as citations do", async () => {
  const blocks = [
    { type: "audio", mimeType: "audio/wav", data: "" },
    { type: "resource", uri: "x://a", text: "abc\r\na.c (x) a.c (y)" },
  ];
  expect(await readResult({ blocks }, { find: "A.C (", context: 0 }, BUDGET)).toBe(
    "[2 matches in all, on 1 line.]\n[Match on line 2, shown from offset 50]\na.c (x) a.c (y)",
  );
  expect(plainText({ blocks }).split("\n")[1]).toBe("a.c (x) a.c (y)");
});

test("find gives its total with every page, however large the window, and the pages hold each match once", async () => {
  const content = ofText(Array.from({ length: 50 }, (_, at) => `hit ${at + 1}`).join("\n"));
  const pages = [];
  for (let offset = "0"; offset; offset = /Search on with offset: (\d+)/.exec(pages.at(-1))?.[1])
    pages.push(await readResult(content, { find: "hit", context: 0, offset: Number(offset) }, 100_000));
  expect(pages).toEqual(Array(3).fill(expect.stringMatching(/^\[50 matches in all, on 50 lines/)));
  const found = [...pages.join().matchAll(/line (\d+),.*\nhit \1\b/g)].map(([, line]) => Number(line));
  expect(found).toEqual(Array.from({ length: 50 }, (_, at) => at + 1));
});

test("binary data is only described, and structured content is said once", () => {
  const blocks = [
    { type: "audio", mimeType: "audio/wav", data: "AAAA" },
    { type: "text", text: '{ "b": 2, "a": 1 }' },
  ] as const;
  expect(contentText({ blocks: [...blocks], structured: { a: 1, b: 2 } })).toBe(
    '[audio: audio/wav, 3 bytes]\n{ "b": 2, "a": 1 }',
  );
  expect(contentText({ blocks: [{ type: "text", text: "Found it" }], structured: { a: 1 } })).toBe('Found it\n{"a":1}');
});

const rows = [1, 2, 3].map((id) => ({ id, state: { name: id === 2 ? "failed" : "ok" }, "a b": id * 10 }));

test.each([
  ["rows[0].id", [1]],
  ["$.rows[-1]['a b']", [30]],
  [".rows[].id", [1, 2, 3]],
  ["rows[1:].id", [2, 3]],
  ['rows[?state.name=="failed"].id', [2]],
  ["rows[?(@.id >= 2)].id", [2, 3]],
  ["rows[?id<2].state.*", ["ok"]],
  ["rows[?id != 2].id", [1, 3]],
])("the query %s finds %j", async (query, values) => {
  const [heading, ...lines] = (await readResult(ofText(JSON.stringify({ rows })), { query }, BUDGET))
    .split("\n")
    .slice(0, -1);
  expect([heading, lines.map((line) => JSON.parse(line))]).toEqual([`[Values found: ${values.length}]`, values]);
});

test.each([
  'length([?status=="failed"])',
  "rows|length",
  "rows.length",
  "rows.id",
  "rows..id",
  "rows[*].{a:id}",
  "rows[*].id,state",
  "rows[?id==1&&id==2]",
  "rows[?id==`2`]",
  "rows[?(@>1)]",
  "rows[?(@.id==@.other)]",
  "rows[?state.name.length>2]",
  "nothing[0][",
  "count(*)",
])("the query %s is an error, and not an empty answer", async (query) => {
  await expect(readResult(ofText(JSON.stringify({ rows })), { query }, BUDGET)).rejects.toThrow(QueryError);
});

test("a query that finds nothing gives the shape, and one of plain text says why it fails", async () => {
  const lines = ofText(Array(200).fill(JSON.stringify(rows[0])).join("\n"));
  const shape = "[200 × {id: number, state: {name: string}, a b: number}]";
  expect(await readResult(lines, { query: "[0].constructor" }, BUDGET)).toContain(
    `Nothing is there. The shape is ${shape}`,
  );
  await expect(readResult(ofText("[INFO] up"), { query: "a" }, BUDGET)).rejects.toThrow("not JSON");
});
