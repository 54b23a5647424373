import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson } from "../../../shared/json.ts";
import { draftToJson, formOf, inOtherMode, startDraft } from "./draft.ts";
import { fieldsOf, withEntry } from "./fields.ts";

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

const fieldsToJson = (fields) => draftToJson({ mode: "fields", fields });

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

test("a number keeps its digits from JSON to the form and back, wherever it stands", async () => {
  const numbers = fc.tuple(fc.bigInt({ min: 10n ** 18n, max: 10n ** 30n }), fc.constantFrom("", ".25"));
  await fc.assert(
    fc.property(numbers, ([digits, fraction]) => {
      const text = `{"sql":"","limit":N,"level":N,"tags":[{"id":-N}]}`.replaceAll("N", digits + fraction);
      const back = inOtherMode(inOtherMode({ mode: "json", text }, schema), schema);
      expect(draftToJson(back).replace(/\s/g, "")).toBe(text);
      expect(draftToJson(startDraft(schema, parseJson(text))).replace(/\s/g, "")).toBe(text);
    }),
    { seed: 1 },
  );
});

test("a form is rebuilt from its bare entries, unfinished ones too", () => {
  const fields = fill({ sql: "SELECT", limit: "1e", level: "2", tags: '["a' });
  const stored = fields.map(({ name, kind, entry }) => ({ name, kind, entry }));
  expect(formOf({ mode: "fields", fields: stored }, schema)).toEqual({ mode: "fields", fields });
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
