import { expect, test } from "vitest";
import { grammarSchema } from "./grammar-schema.ts";

const STRING = { type: "string" };
const named = (count, schema) => Object.fromEntries(Array.from({ length: count }, (_, index) => [`p${index}`, schema]));

test("optional arguments may be given in any combination, and no others", () => {
  const { oneOf } = grammarSchema({ properties: { a: STRING, id: STRING, b: STRING }, required: ["id"] });
  expect(oneOf.map(({ properties }) => Object.keys(properties).join()).sort()).toEqual([
    "a,id",
    "a,id,b",
    "id",
    "id,b",
  ]);
  expect(oneOf.some((shape) => shape.additionalProperties)).toBe(false);
});

test("with too many to combine, only the required ones are held to their types", () => {
  expect(grammarSchema({ properties: { id: STRING, ...named(6, STRING) }, required: ["id"] })).toEqual({
    type: "object",
    properties: { id: STRING },
    additionalProperties: true,
  });
});

test("an object that names no properties is free as an argument, and empty as the root", () => {
  const { properties } = grammarSchema({ properties: { headers: { type: "object" } }, required: ["headers"] });
  expect(properties.headers).toEqual({ type: "object", additionalProperties: true });
  expect(grammarSchema({ type: "object" })).toEqual({ type: "object", properties: {} });
});

test("optional arguments within optional arguments do not multiply", () => {
  let schema = STRING;
  for (let depth = 0; depth < 4; depth++) schema = { type: "object", properties: named(5, schema) };
  expect(JSON.stringify(grammarSchema(schema)).length).toBeLessThan(JSON.stringify(schema).length);
});
