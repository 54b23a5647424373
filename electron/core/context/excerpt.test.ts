import * as fc from "fast-check";
import { expect, test } from "vitest";
import { contentText } from "./content-text.ts";
import { prepareContent } from "./excerpt.ts";
import { readResult } from "./read-result.ts";

const BUDGET = 1_500;
const longText = fc
  .tuple(fc.string({ unit: "grapheme", minLength: 1 }), fc.nat(900))
  .map(([text, times]) => text.repeat(times));

test("an excerpt fits its budget in whole characters, and paging gives back all of the text", async () => {
  await fc.assert(
    fc.property(longText, (text) => {
      const { ref, stored } = prepareContent({ blocks: [{ type: "text", text }] }, null, BUDGET);
      const sent = (stored.excerpt[0] as { text: string }).text;
      expect(Buffer.byteLength(sent)).toBeLessThanOrEqual(BUDGET);
      expect(sent.isWellFormed()).toBe(true);
      expect(ref.shortened ? sent.includes(`read_result with id: "${ref.id}"`) : sent === text).toBe(true);

      let read = "";
      for (let offset: string | undefined = "0"; offset; ) {
        const page = readResult(text, { offset: Number(offset) }, BUDGET);
        read += page.slice(0, page.lastIndexOf("\n"));
        offset = /offset: (\d+)\.\]$/.exec(page)?.[1];
      }
      expect(read).toBe(text);
    }),
    { seed: 4 },
  );
});

test("find takes its text literally and says where to go on", () => {
  expect(readResult("abc\na.c (x)\n", { find: "A.C (" }, BUDGET)).toBe("offset 4: a.c (x)");
  expect(readResult("hit\n".repeat(1_000), { find: "hit" }, BUDGET)).toMatch(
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
