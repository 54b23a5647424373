import { once } from "node:events";
import { Readable } from "node:stream";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { lengthGauge, readLines } from "./lines.ts";

test("every line arrives once and in order, however the stream is cut and though it ends at once", async () => {
  const lengths = fc.array(fc.oneof(fc.integer({ min: 1, max: 5 }), fc.integer({ min: 1, max: 20_000 })), {
    size: "medium",
  });
  await fc.assert(
    fc.asyncProperty(
      lengths,
      fc.integer({ min: 999, max: 200_000 }),
      fc.constantFrom("", "\n"),
      async (counts, size, end) => {
        const lines = counts.map((count, index) => index + "é".repeat(count));
        const bytes = Buffer.from(lines.join("\n") + end);
        const stream = new Readable({ read() {} });
        for (let start = 0; start < bytes.length; start += size) stream.push(bytes.subarray(start, start + size));
        stream.push(null);
        const read = [];
        readLines(stream, { newGauge: () => lengthGauge(100_000), onLine: (line) => read.push(line) });
        await once(stream, "end");
        expect(read).toEqual(lines);
      },
    ),
    { seed: 1, numRuns: 50 },
  );
});
