import * as fc from "fast-check";
import { expect, test } from "vitest";
import { splitMarked } from "./split-marked.ts";

test("marks that overlap become one that names both sources", () => {
  const marks = [
    { text: "cart 5138", source: "orders" },
    { text: "5138 failed", source: "logs" },
  ];
  expect(splitMarked("The cart 5138 failed.", marks)).toEqual([
    { text: "The ", sources: [] },
    { text: "cart 5138 failed", sources: ["orders", "logs"] },
    { text: ".", sources: [] },
  ]);
});

test("marking loses no text, repeats none and splits no character", async () => {
  const mark = fc.record({
    text: fc.string({ unit: fc.constantFrom("a", "b", "\ud83d", "\ude00"), maxLength: 3 }),
    source: fc.string(),
  });
  await fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom("a", "b", "😀") }), fc.array(mark), (text, marks) => {
      const pieces = splitMarked(text, marks).map((stretch) => stretch.text);
      expect(pieces.join("")).toBe(text);
      expect(pieces.filter((piece) => !piece.isWellFormed())).toEqual([]);
    }),
    { seed: 6 },
  );
});
