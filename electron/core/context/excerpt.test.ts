import * as fc from "fast-check";
import { expect, test } from "vitest";
import { contentText } from "./content-text.ts";
import { prepareContent } from "./excerpt.ts";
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
        const page = readResult(ofText(text), { offset: Number(offset) }, BUDGET);
        read += page.slice(0, page.lastIndexOf("\n"));
        offset = /offset: (\d+)\.\]$/.exec(page)?.[1];
      }
      expect(read).toBe(text);
    }),
    { seed: 4 },
  );
});

test("find takes its text literally and says where to go on", () => {
  expect(readResult(ofText("abc\na.c (x)\n"), { find: "A.C (", context: 0 }, BUDGET)).toBe("offset 4: a.c (x)");
  expect(readResult(ofText("hit\n".repeat(1_000)), { find: "hit" }, BUDGET)).toMatch(
    /more matches. Search on with offset: \d+/,
  );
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
])("the query %s finds %j", (query, values) => {
  const [heading, ...lines] = readResult(ofText(JSON.stringify({ rows })), { query }, BUDGET)
    .split("\n")
    .slice(0, -1);
  expect([heading, lines.map((line) => JSON.parse(line))]).toEqual([`[Values found: ${values.length}]`, values]);
});

test("large JSON is described by its shape, and a query that fails says why", async () => {
  const lines = ofText(Array(200).fill(JSON.stringify(rows[0])).join("\n"));
  const shape = "[200 × {id: number, state: {name: string}, a b: number}]";
  expect((await prepareContent(lines, null, BUDGET)).stored.excerpt[0].text).toContain(shape);
  expect(readResult(lines, { query: "constructor" }, BUDGET)).toContain(`Nothing is there. The shape is ${shape}`);
  expect(() => readResult(lines, { query: "[0][" }, BUDGET)).toThrow('cannot be read from "["');
  expect(() => readResult(ofText("[INFO] up"), { query: "a" }, BUDGET)).toThrow("not JSON");
});
