import { expect, test } from "vitest";
import { smallTableIn } from "./small-table.tsx";

const ROWS = '[{"a":1},{"a":2}]';

test.each([
  ["rows", ROWS, undefined, true],
  ["rows that the structured content repeats", ROWS, { result: [{ a: 1 }, { a: 2 }] }, true],
  ["rows beside other data", ROWS, { warning: "Only the first two" }, false],
  ["rows amid prose", `Only the first two:\n${ROWS}`, undefined, false],
  ["rows inside a document", `{"total":9,"rows":${ROWS}}`, undefined, false],
])("a table stands for a result only if it hides nothing: %s", (_kind, text, structured, isTable) => {
  expect(smallTableIn({ blocks: [{ type: "text", text }], structured }) !== undefined).toBe(isTable);
});
