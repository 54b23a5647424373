import { revealHidden, visibleJson } from "../../shared/hidden-characters.ts";
import { isJsonObject, type Json, type JsonObject } from "../../shared/json.ts";
import { isJsonNumber } from "../../shared/numbers.ts";

/** One input of a form. Except in a `text` field, `entry` holds JSON. */
export interface ArgumentField {
  name: string;
  kind: "text" | "number" | "choice" | "json";
  /** For a `choice`, the JSON of each value on offer. */
  choices: string[];
  typeName: string;
  isRequired: boolean;
  description: string;
  placeholder: string;
  /** Null leaves the argument out. */
  entry: string | null;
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

/** A field for each property of the schema, and for each given value that the schema does not mention. */
export function fieldsOf(schema: JsonObject, values: JsonObject): ArgumentField[] {
  const properties = new Map(Object.entries(isJsonObject(schema.properties) ? schema.properties : {}));
  const given = new Map(Object.entries(values));
  const required = Array.isArray(schema.required) ? schema.required : [];
  return [...new Set([...properties.keys(), ...given.keys()])].map((name) => {
    const declared = properties.get(name);
    const property = isJsonObject(declared) ? declared : {};
    const value = given.get(name);
    const kind = kindOf(property, value);
    const entryOf = (json: Json): string => (kind === "text" && typeof json === "string" ? json : visibleJson(json));
    const type = typeof property.type === "string" ? property.type : "";
    const isRequired = required.includes(name);
    const blank = isRequired && kind === "text" ? "" : null;
    return {
      name,
      kind,
      choices: choicesOf(property),
      typeName: kind === "json" ? `${type || "value"} as JSON` : type,
      isRequired,
      description: typeof property.description === "string" ? property.description : "",
      placeholder: property.default === undefined ? "" : entryOf(property.default),
      entry: value === undefined ? blank : entryOf(value),
    };
  });
}

/** Emptying a field leaves its argument out, except that required text may be empty. */
export function withEntry(field: ArgumentField, entry: string): ArgumentField {
  const isLeftOut = entry === "" && !(field.kind === "text" && field.isRequired);
  return { ...field, entry: isLeftOut ? null : entry };
}

function jsonOf({ name, kind }: ArgumentField, entry: string): string {
  if (kind === "text") return visibleJson(entry);
  try {
    JSON.parse(entry);
  } catch {
    throw new Error(`"${revealHidden(name)}" must be ${kind === "number" ? "a number" : "valid JSON"}.`);
  }
  // As typed, because parsing and printing would round a large number.
  return entry.trim().replaceAll("\n", "\n  ");
}

/** The JSON text that the fields stand for. Throws for a field that cannot be read. */
export function fieldsToJson(fields: ArgumentField[]): string {
  const members = fields.flatMap((field) =>
    field.entry === null ? [] : [`  ${visibleJson(field.name)}: ${jsonOf(field, field.entry)}`],
  );
  return members.length === 0 ? "{}" : `{\n${members.join(",\n")}\n}`;
}
