import type { FieldEntry } from "../../../shared/arguments-draft.ts";
import { revealHidden, visibleJson } from "../../../shared/hidden-characters.ts";
import { isJsonObject, type Json, type JsonObject } from "../../../shared/json.ts";
import { isJsonNumber } from "../../../shared/numbers.ts";

/** One input of a form, with what the tool's schema says of it. */
export interface ArgumentField extends FieldEntry {
  /** For a `choice`, the JSON of each value on offer. */
  choices: string[];
  typeName: string;
  isRequired: boolean;
  description: string;
  placeholder: string;
}

function choicesOf(schema: JsonObject): string[] {
  const values = Array.isArray(schema.enum) ? schema.enum : schema.type === "boolean" ? [true, false] : [];
  return values.map((value) => visibleJson(value));
}

function kindOf(schema: JsonObject, value: Json | undefined): ArgumentField["kind"] {
  const choices = choicesOf(schema);
  if (choices.length > 0) return value === undefined || choices.includes(visibleJson(value)) ? "choice" : "json";
  // A text input would hide some characters and silently rewrite carriage returns.
  if (typeof value === "string") return revealHidden(value) === value ? "text" : "json";
  if (value !== undefined) return isJsonNumber(value) ? "number" : "json";
  if (schema.type === "string") return "text";
  return schema.type === "number" || schema.type === "integer" ? "number" : "json";
}

function propertiesOf({ properties }: JsonObject): JsonObject {
  return isJsonObject(properties) ? properties : {};
}

function propertyOf(schema: JsonObject, name: string): JsonObject {
  const properties = propertiesOf(schema);
  return Object.hasOwn(properties, name) && isJsonObject(properties[name]) ? properties[name] : {};
}

function entryOf(kind: FieldEntry["kind"], value: Json): string {
  return kind === "text" && typeof value === "string" ? value : visibleJson(value);
}

export function describeField(schema: JsonObject, { name, kind, entry }: FieldEntry): ArgumentField {
  const property = propertyOf(schema, name);
  const type = typeof property.type === "string" ? property.type : "";
  return {
    name,
    kind,
    entry,
    choices: choicesOf(property),
    typeName: kind === "json" ? `${type || "value"} as JSON` : type,
    isRequired: Array.isArray(schema.required) && schema.required.includes(name),
    description: typeof property.description === "string" ? property.description : "",
    placeholder: property.default === undefined ? "" : entryOf(kind, property.default),
  };
}

/** A field for each property of the schema, and for each given value that the schema does not mention. */
export function fieldsOf(schema: JsonObject, values: JsonObject): ArgumentField[] {
  const given = new Map(Object.entries(values));
  return [...new Set([...Object.keys(propertiesOf(schema)), ...given.keys()])].map((name) => {
    const value = given.get(name);
    const field = describeField(schema, { name, kind: kindOf(propertyOf(schema, name), value), entry: null });
    return value === undefined ? withEntry(field, "") : { ...field, entry: entryOf(field.kind, value) };
  });
}

/** Emptying a field leaves its argument out, except that required text may be empty. */
export function withEntry(field: ArgumentField, entry: string): ArgumentField {
  const isLeftOut = entry === "" && !(field.kind === "text" && field.isRequired);
  return { ...field, entry: isLeftOut ? null : entry };
}
