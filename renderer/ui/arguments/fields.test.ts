import * as fc from "fast-check";
import { expect, test } from "vitest";
import { fieldJson } from "../../../shared/arguments-draft.ts";
import { draftToJson, entryOf } from "./draft.ts";
import { blankDraft, complaintsIn, inShape, newField, shapeOf } from "./fields.ts";
import { ToolSchema } from "./shapes.ts";

const [TEXT, NULL, INTEGER] = ["string", "null", "integer"].map((type) => ({ type }));
const object = (properties, required = Object.keys(properties)) => ({ type: "object", properties, required });
const $defs = {
  Level: { enum: ["low", "high"], type: "string" },
  "a/b": INTEGER,
  Loop: { $ref: "#/$defs/Loop" },
  Node: object({ name: TEXT, next: { $ref: "#/$defs/Node" } }),
  Cat: object({ kind: { const: "cat" }, name: TEXT, lives: { ...INTEGER, default: 9 } }),
  Dog: object({ kind: { const: "dog" }, name: TEXT, tricks: { type: "array", items: TEXT } }),
};
const PET = { oneOf: [{ $ref: "#/$defs/Cat" }, { $ref: "#/$defs/Dog" }] };

function placeOf(part) {
  const tool = ToolSchema.of({ $defs });
  return { tool, schema: tool.field(part), name: "a", depth: 1 };
}

const valueIn = (field) => JSON.parse(fieldJson(field));

test.each([
  [{ anyOf: [TEXT, NULL], default: null }, ["text", "null"]],
  [{ type: ["integer", "null"] }, ["integer", "null"]],
  [{ ...TEXT, nullable: true }, ["text", "null"]],
  [{ anyOf: [{ $ref: "#/$defs/Level" }, NULL] }, [["low", "high", "null"]]],
  [{ allOf: [{ $ref: "#/$defs/Level" }, { enum: ["high", "top"] }] }, [["high"]]],
  [{ oneOf: [{ const: 1, title: "Urgent" }, { const: "1" }] }, [["1 (Urgent)", '"1"']]],
  [{ anyOf: [{ not: {} }, { $ref: "#/$defs/a~1b" }] }, ["integer"]],
  [{ ...TEXT, anyOf: [{ format: "ipv4" }, { format: "ipv6" }] }, ["text"]],
  [{ type: "number", allOf: [INTEGER] }, ["integer"]],
  [{ type: "array", prefixItems: [TEXT] }, ["tuple"]],
  [PET, ["cat", "dog"]],
  [{}, ["text", "number", ["true", "false"], "list", "object", "null"]],
  [{ $ref: "#/$defs/Loop" }, ["JSON"]],
  [{ $ref: "#/$defs/constructor" }, ["JSON"]],
  [{ $ref: "https://shop.example/schema.json" }, ["JSON"]],
  [{ allOf: Array(40).fill({ anyOf: [{}, {}] }) }, ["JSON"]],
])("%j is filled in as %j", (part, expected) => {
  const { shapes } = placeOf(part).schema;
  expect(shapes.map(({ label, choices }) => choices?.map((it) => it.label) ?? label)).toEqual(expected);
});

test.each([
  [{ allOf: [object({ a: TEXT, b: TEXT }, ["a"]), object({ c: { const: 1 } })] }, { a: "", c: 1 }],
  [{ type: "array", items: [TEXT, { type: "boolean" }] }, ["", true]],
  [{ type: "array", items: PET, minItems: 1 }, [{ kind: "cat", name: "", lives: 9 }]],
  [object({ level: { $ref: "#/$defs/Level" }, count: INTEGER }), {}],
])("a new %j starts as %j", (part, expected) => {
  expect(valueIn(newField(placeOf(part)))).toEqual(expected);
});

test("a schema that requires itself many times over still gives a small form", () => {
  const schema = object(Object.fromEntries(Array.from({ length: 50 }, (_, index) => [index, { $ref: "#" }])));
  expect(draftToJson(blankDraft(schema)).match(/:/g).length).toBeLessThanOrEqual(100);
});

test("a value is shown as the alternative that it fits, and as what it is when it fits none", () => {
  const shown = (part, value) => {
    const { shape, fits } = shapeOf(placeOf(part), entryOf("a", value, 1));
    return [shape.label, fits];
  };
  expect(shown(PET, { kind: "dog", name: "Rex", lives: 1 })).toEqual(["dog", true]);
  expect(shown({ $ref: "#/$defs/Level" }, "medium")).toEqual(["text", false]);
  expect(shown(TEXT, [1])).toEqual(["list", false]);
});

test("another alternative keeps what it can hold, and what neither knows", () => {
  const place = placeOf(PET);
  const cat = entryOf("a", { kind: "cat", name: "Tom", lives: 3, extra: 1 }, 1);
  const dog = inShape(place, cat, place.schema.shapes[1]);
  expect(valueIn(dog)).toEqual({ kind: "dog", name: "Tom", tricks: [], extra: 1 });
});

test("whatever the schema and the value, the control that is chosen can show that value", async () => {
  const keywords = ["type", "anyOf", "allOf", "oneOf", "$ref", "items", "properties", "required", "enum", "const"];
  const words = ["string", "integer", "object", "array", "null", "boolean", "#/$defs/Node", "#/%", null, false, 1];
  const junk = fc.anything({ key: fc.constantFrom(...keywords), values: [fc.constantFrom(...words)], maxDepth: 4 });
  await fc.assert(
    fc.property(junk, junk, (part, value) => {
      const place = placeOf(part);
      for (const field of [entryOf("a", value, 1), newField(place)]) {
        const { shape } = shapeOf(place, field);
        if (shape.kind === "choice") expect(shape.choices.map(({ json }) => json)).toContain(fieldJson(field));
        else expect(shape.kind).toBe(field.entry === "null" && field.kind === "literal" ? "null" : field.kind);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a refusal is sorted by field", () => {
  const error = `The arguments do not fit the tool's inputSchema: the object must have required property 'path'; "edits.0" must have required property 'oldText'; "ratio" must be <= 0.5; "ratio" must be null; "ratio" must match a schema in anyOf.`;
  expect(Object.fromEntries(complaintsIn(error))).toEqual({
    path: "is required",
    "edits.0.oldText": "is required",
    ratio: "must be <= 0.5",
  });
});
