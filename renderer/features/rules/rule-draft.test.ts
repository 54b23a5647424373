import * as fc from "fast-check";
import { expect, test } from "vitest";
import { argumentNames, draftOf, faultIn, ruleOf } from "./rule-draft.ts";

const base = { action: "allow", server: "git", tool: "label" };

test("a trip through the form changes no value's type or text", async () => {
  const scalar = fc.oneof(fc.string({ unit: "binary" }), fc.json(), fc.integer(), fc.constantFrom(true, null, "a\nb"));
  await fc.assert(
    fc.property(scalar, fc.array(scalar, { minLength: 1 }), (equals, oneOf) => {
      const rule = { ...base, when: { a: { equals }, b: { oneOf } } };
      expect(ruleOf(draftOf(rule))).toEqual(rule);
      expect(faultIn(draftOf(rule))).toBeNull();
    }),
    { seed: 6 },
  );
});

test.each([
  [[["", "equals", "x"]], "Name the argument"],
  [[["__proto__", "equals", "x"]], "cannot be a name"],
  [[["a", "oneOf", "\n"]], "a: Write a value"],
  [[["a", "under", "src"]], "a: Write a full path"],
  [[["a", "host", "https://a.test"]], "a: Write a host alone"],
  [
    [
      ["a", "equals", "x"],
      ["a", "equals", "y"],
    ],
    "two conditions",
  ],
])("the conditions %j are refused", (rows, fault) => {
  const conditions = rows.map(([argument, kind, text]) => ({ argument, kind, text }));
  expect(faultIn({ ...base, conditions })).toContain(fault);
});

test("argument names reach into objects and lists", () => {
  const files = { type: "array", items: { properties: { path: {} } } };
  expect(argumentNames({ properties: { repo: true, files } })).toEqual(["repo", "files.path"]);
});

test.each([
  ["1.10", '"1.10"'],
  ["12e34", '"12e34"'],
  ["1.1", "1.1"],
  ["1834567890123456789", "1834567890123456789"],
  ['"1834567890123456789"', '"1834567890123456789"'],
])("%s, typed as a value, is saved as %s and shown again as typed", (text, json) => {
  const draft = { ...base, conditions: [{ argument: "a", kind: "equals", text }] };
  expect(JSON.stringify(ruleOf(draft).when)).toBe(`{"a":{"equals":${json}}}`);
  expect([faultIn(draft), draftOf(ruleOf(draft))]).toEqual([null, draft]);
});
