import * as fc from "fast-check";
import { getNodeValue } from "jsonc-parser";
import { expect, test } from "vitest";
import { type Edit, editDocument } from "./edits.ts";
import { parseDocument } from "./jsonc.ts";

const key = fc.constantFrom("a", "b", "c", "d");
const gap = fc.constantFrom("", " ", "\n", " // note, }\n", "/* note */", "\n  // note\n  ");

test("any edits to any layout give the right values and keep every comment", async () => {
  const property = fc.tuple(key, gap, gap);
  const documents = fc.tuple(fc.uniqueArray(property, { selector: ([name]) => name }), fc.boolean(), gap);
  const edits = fc.array(fc.tuple(fc.tuple(key), fc.constantFrom(undefined, 2, { x: [1] })), { maxLength: 5 });
  await fc.assert(
    fc.property(documents, edits, ([properties, hasTrailingComma, end], changes) => {
      const body = properties.map(([name, before, after]) => `${before}"${name}": 1${after}`).join(",");
      const text = `{${body}${body && hasTrailingComma ? "," : ""}${end}}`;
      const edited = editDocument(text, changes as Edit[]);
      const expected = Object.fromEntries([
        ...properties.map(([name]) => [name, 1]),
        ...changes.map(([[name], value]) => [name, value]),
      ]);
      expect({ ...getNodeValue(parseDocument(edited) as never) }).toEqual(expected);
      expect(edited.split("note")).toHaveLength(text.split("note").length);
    }),
    { seed: 6, numRuns: 1_000 },
  );
});

test("a new property goes on a line of its own, after the last one's comment", () => {
  expect(editDocument('{\n    "a": 1 // mine\n}\n', [[["b", "c"], 2]])).toBe(
    '{\n    "a": 1, // mine\n    "b": {\n        "c": 2\n    }\n}\n',
  );
});
