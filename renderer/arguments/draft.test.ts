import * as fc from "fast-check";
import { expect, test } from "vitest";
import { draftToJson, inOtherMode, startDraft } from "./draft.ts";
import { fieldsOf, fieldsToJson, withEntry } from "./fields.ts";

const schema = {
  type: "object",
  properties: {
    sql: { type: "string" },
    note: { type: "string" },
    limit: { type: "integer" },
    level: { enum: ["info", 2] },
    dry: { type: "boolean" },
    tags: { type: "array" },
  },
  required: ["sql"],
};

function fill(entries) {
  return fieldsOf(schema, {}).map((field) => (field.name in entries ? withEntry(field, entries[field.name]) : field));
}

test("an untouched form gives back exactly the values it was given, whatever the schema says", async () => {
  const names = fc.oneof(
    fc.constantFrom(...Object.keys(schema.properties), "__proto__"),
    fc.string({ unit: "binary" }),
  );
  await fc.assert(
    fc.property(fc.dictionary(names, fc.oneof(fc.jsonValue(), fc.string({ unit: "binary" }))), (anything) => {
      const values = JSON.parse(JSON.stringify({ sql: "", ...anything }));
      expect(Object.entries(JSON.parse(draftToJson(startDraft(schema, values)))).sort()).toEqual(
        Object.entries(values).sort(),
      );
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("each field gives its own type, and an emptied optional one is left out", () => {
  const fields = fill({ sql: "", note: "", limit: "5", level: "2", dry: "false", tags: '["a"]' });
  expect(JSON.parse(fieldsToJson(fields))).toEqual({ sql: "", limit: 5, level: 2, dry: false, tags: ["a"] });
});

test("a field cannot smuggle in another argument", () => {
  expect(() => fieldsToJson(fill({ limit: '1, "sql": "DROP"' }))).toThrow('"limit" must be a number.');
});

test("text with hidden characters is edited as JSON, where they show", () => {
  expect(fieldsOf(schema, { sql: "a\r\n\u202E" })[0]).toMatchObject({ kind: "json", entry: '"a\\r\\n\\u202e"' });
});

test("a schema that names no fields starts as JSON, unless it takes no arguments", () => {
  expect(startDraft({ type: "object", oneOf: [] }, {}).mode).toBe("json");
  expect(startDraft({ type: "object" }, {}).mode).toBe("fields");
});

test("JSON that is not an object stays JSON", () => {
  expect(() => inOtherMode({ mode: "json", text: "[]" }, schema)).toThrow("must be a JSON object");
  expect(() => inOtherMode({ mode: "json", text: "{" }, schema)).toThrow("not valid JSON");
});
