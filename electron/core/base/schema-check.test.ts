import { expect, test } from "vitest";
import { checkAgainst } from "./schema-check.ts";

const field = (schema: object, rest = {}) => ({ type: "object", properties: { a: schema }, ...rest });
const long = (ending: string) => JSON.rawJSON(`18345678901234566${ending}`);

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
  ["cents of a large sum", field({ multipleOf: 0.01 }), 152345.67, 152345.675],
  ["a sum that binary arithmetic made", field({ multipleOf: 0.1 }), 0.1 + 0.2, 0.35],
  ["a long multiple", field({ type: "integer", multipleOf: 3 }), long("90"), long("89")],
  ["a long bound", field({ exclusiveMaximum: long("90") }), long("89"), long("90")],
  ["a long constant", field({ const: { id: long("89") } }), { id: long("89.0") }, { id: long("90") }],
  ["distinct long ids", field({ uniqueItems: true }), [long("89"), long("90")], [long("89"), long("89")]],
  ["a long count", field({ type: "string", maxLength: long("89") }), "x", long("89")],
  ["letters after a lookahead", field({ pattern: "^(?!\\s)[\\p{L} ]+$" }), "José", " Jose"],
  ["letters beside a needless escape", field({ pattern: "^(?!\\-)[\\p{L}\\'\\-]+$" }), "D'Arcy-Ó", "-a"],
  ["a range that only the older mode reads", field({ pattern: "^(?!x)[\\w-.]+$" }), "a-b.c", "a b"],
  ["a wide space", field({ pattern: "^[\\p{L}\\s]+$" }), "山田\u3000太郎", "山田\u30001"],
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

test("a pattern that ran out of time is not tried again for the calls made beside it", () => {
  const schema = field({ pattern: "^(?=(b+)+$)" });
  const reason = "its pattern ^(?=(b+)+$) takes too long to match";
  expect(checkAgainst(schema, { a: `${"b".repeat(60)}!` })).toEqual({ status: "unchecked", reason });
  let reads = 0;
  const value = Object.defineProperty({}, "a", { enumerable: true, get: () => ++reads && `${"b".repeat(60)}!` });
  expect([checkAgainst(structuredClone(schema), value), reads]).toEqual([{ status: "unchecked", reason }, 0]);
});

test.each([
  [[{ type: "number", maximum: 0.5 }], 2, '"a" must be <= 0.5'],
  [[{ type: "string" }], 2, '"a" must be string or null'],
  [[{ anyOf: [{ type: "string" }, { type: "array" }] }], 2, '"a" must be string or array or null'],
  [[{ type: "array", items: { type: "string" } }], [2], '"a.0" must be string'],
  [[{ minLength: 3 }, { const: "x" }], "y", expect.stringMatching(/"x"; "a" must match a schema in anyOf$/)],
])("a union of %j and null refuses %j for what was meant", (alternatives, a, reason) => {
  const schema = field({ anyOf: [...alternatives, { type: "null" }] });
  expect(checkAgainst(schema, { a })).toEqual({ status: "invalid", reason });
});
