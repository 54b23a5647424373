import { expect, test } from "vitest";
import { checkAgainst } from "./schema-check.ts";

const field = (schema: object, rest = {}) => ({ type: "object", properties: { a: schema }, ...rest });

test.each([
  [
    "draft-04",
    field({ minimum: 1, exclusiveMinimum: true }, { $schema: "http://json-schema.org/draft-04/schema#" }),
    2,
    1,
  ],
  ["an unnamed older draft", field({ items: [{ type: "string" }] }), ["x"], [1]],
  [
    "2019-09",
    field(
      { items: [{ type: "string" }], unevaluatedItems: false },
      { $schema: "https://json-schema.org/draft/2019-09/schema" },
    ),
    ["x"],
    ["x", 1],
  ],
  ["2020-12", field({ prefixItems: [{ type: "string" }] }), ["x"], [1]],
  ["a shared $id, first", field({ type: "string" }, { $id: "same" }), "x", 1],
  ["a shared $id, second", field({ type: "number" }, { $id: "same" }), 1, "x"],
  ["a pattern that would backtrack for ever", field({ pattern: "^(a+)+$" }), "aa", `${"a".repeat(60)}!`],
  ["a lookahead", field({ pattern: "^(?!x)" }), "a", "x"],
  ["cents", field({ multipleOf: 0.01 }), 19.99, 19.995],
])("%s is checked", (_name, schema, good, bad) => {
  expect(checkAgainst(schema as never, { a: good })).toEqual({ status: "valid" });
  expect(checkAgainst(schema as never, { a: bad })).toEqual({
    status: "invalid",
    reason: expect.stringContaining('"a'),
  });
});

test.each([
  ["a remote reference", field({ $ref: "https://schemas.invalid/a.json" })],
  ["a dialect of its own", field({ type: "string" }, { $schema: "https://schemas.invalid/dialect" })],
  ["an endless lookahead", field({ pattern: "^(?=(a+)+$)" })],
])("a schema with %s is reported as unusable", (_name, schema) => {
  expect(checkAgainst(schema as never, { a: `${"a".repeat(60)}!` }).status).toBe("unchecked");
});
