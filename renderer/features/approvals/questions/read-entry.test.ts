import { expect, test } from "vitest";
import { formFields } from "../../../../shared/form-fields.ts";
import { readEntry } from "./read-entry.ts";

function fieldOf(property, isRequired = false) {
  return formFields({ properties: { it: property }, required: isRequired ? ["it"] : [] })[0];
}

test.each([
  [{ type: "string", enum: ["a", "b"] }, "one", ["a", "b"]],
  [{ type: "string", enum: ["a", "b"], enumNames: ["Ash"] }, "one", ["Ash", "b"]],
  [{ type: "string", oneOf: [{ const: "a", title: "Ash" }] }, "one", ["Ash"]],
  [{ type: "array", items: { type: "string", enum: ["a", "a", "b"] } }, "several", ["a", "b"]],
  [{ type: "array", items: { anyOf: [{ const: "a", title: "Ash" }] } }, "several", ["Ash"]],
])("%j is a choice of %s", (property, kind, titles) => {
  const field = fieldOf(property);
  expect(field.kind).toBe(kind);
  expect(field.choices.map(({ title }) => title)).toEqual(titles);
});

test.each([{ type: "object" }, { type: "array", items: { type: "number" } }, "text"])("%j cannot be shown", (it) => {
  expect(formFields({ properties: { it } })).toBeNull();
});

test.each([
  [{ type: "number", default: 0 }, 0],
  [{ type: "boolean" }, false],
  [{ type: "string", format: "date-time", default: "2030-01-02T05:04:09+02:00" }, "2030-01-02T03:04:09Z"],
  [{ type: "string", format: "date", default: "tomorrow" }, undefined],
  [{ type: "string", enum: ["a"], default: "unlisted" }, undefined],
  [{ type: "array", items: { enum: ["a"] }, default: ["a", "unlisted"] }, ["a"]],
  [{ type: "array", items: { enum: ["a"] }, minItems: 1 }, undefined],
])("left untouched, %j gives %j", (property, value) => {
  const field = fieldOf(property);
  expect(readEntry(field, field.initial)).toEqual({ value });
});

test.each([
  [{ type: "string" }, "  ", "Fill this in."],
  [{ type: "string", minLength: 2 }, "😀", "Enter at least 2 characters."],
  [{ type: "string", maxLength: 1 }, "ab", "Enter at most 1 character."],
  [{ type: "string", format: "email" }, "name@host", "Enter an address such as name@example.com."],
  [{ type: "string", format: "uri" }, "example.com", "Enter a full address such as https://example.com."],
  [{ type: "string", format: "date" }, null, "Complete the date, or clear it."],
  [{ type: "number" }, "0x10", "Enter a number."],
  [{ type: "number", minimum: 0, maximum: 5 }, "-0.5", "Enter 0 to 5."],
  [{ type: "integer" }, "1.5", "Enter a whole number."],
  [{ type: "integer", maximum: 9007199254740992 }, "9007199254740993", "Enter at most 9007199254740992."],
  [{ type: "string", enum: ["a"] }, "", "Choose one."],
  [{ type: "array", items: { enum: ["a"] }, minItems: 1, maxItems: 1 }, [], "Choose exactly 1."],
])("a required %j refuses %j", (property, entry, problem) => {
  expect(readEntry(fieldOf(property, true), entry)).toEqual({ problem });
});

test("a long id keeps its digits, typed or preset", () => {
  const field = fieldOf({ type: "integer", default: JSON.rawJSON("1834567890123456789") });
  expect(JSON.stringify(readEntry(field, field.initial))).toBe('{"value":1834567890123456789}');
});
