import { once } from "node:events";
import { Readable } from "node:stream";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { lengthLimit, readLines } from "./lines.ts";

test.each([
  { limit: 20, longest: 8, smallest: 1, largest: 9 },
  { limit: 30_000, longest: 6_000, smallest: 999, largest: 200_000 },
])("lines arrive in order however a stream is cut, but for those over $limit bytes", async (sizes) => {
  const { limit, longest, smallest, largest } = sizes;
  const counts = fc.array(fc.nat(longest), { size: "medium" });
  const pieceSize = fc.integer({ min: smallest, max: largest });
  await fc.assert(
    fc.asyncProperty(counts, pieceSize, fc.constantFrom("", "\n"), async (repeats, size, end) => {
      const sent = repeats.map((count, index) => index + "é😀".repeat(count));
      const bytes = Buffer.from(sent.join("\n") + end);
      const stream = new Readable({ read() {} });
      for (let start = 0; start < bytes.length; start += size) stream.push(bytes.subarray(start, start + size));
      stream.push(null);
      const received = [];
      readLines(stream, {
        newLimit: () => lengthLimit(limit),
        onLine: (line) => received.push(line),
        onRefused: () => received.push(null),
      });
      await once(stream, "end");
      expect(received).toEqual(sent.map((line) => (Buffer.byteLength(line) > limit ? null : line)));
    }),
    { seed: 1, numRuns: 50 },
  );
});
