import { expect, test } from "vitest";
import { suggestionsAt } from "./suggestions.ts";

const entry = {
  properties: { type: { type: "string", enum: ["stdio", "http"] }, args: { type: "array" }, off: { type: "boolean" } },
};
const schema = { properties: { servers: { type: "object", additionalProperties: entry } } };

/** Every text that picking a suggestion at the `|` could give, with the `|` where the caret would be. */
function completed(inside) {
  const [start, end] = ['{"servers": {"a": {', "}}}"];
  const marked = start + inside + end;
  const text = marked.replace("|", "");
  const { from, to, options } = suggestionsAt(schema, text, marked.indexOf("|"));
  return options.map(({ insert }) => text.slice(start.length, from) + insert.join("|") + text.slice(to, -end.length));
}

test("a new key comes with an empty value of its type, whether or not a quote was typed", () => {
  for (const typed of ["|", '"|"', '"ty|"', "ty|"]) {
    expect(completed(typed)).toEqual(['"type": "|"', '"args": [|]', '"off": |']);
  }
});

test("keys that are there already are left out, and a comment does not get in the way", () => {
  expect(completed('"args": [], /* a */ |, "off": true')).toEqual(['"args": [], /* a */ "type": "|", "off": true']);
});

test("changing a key keeps its value", () => {
  expect(completed('"ar|g": [1]')).toContain('"args"|: [1]');
});

test("values come from an enum or a boolean, and free text has none", () => {
  expect(completed('"type": "h|"')).toEqual(['"type": "stdio"|', '"type": "http"|']);
  expect(completed('"off": t|')).toEqual(['"off": true|', '"off": false|']);
  expect(completed('"args": ["|"]')).toEqual([]);
});
