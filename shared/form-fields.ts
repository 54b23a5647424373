import { isJsonObject, type Json, type JsonObject, optionalText } from "./json.ts";
import { isJsonNumber, type JsonNumber, numberText } from "./numbers.ts";

/** What a control holds. Null is a date that is only partly typed. */
export type Entry = string | boolean | string[] | null;

export interface Choice {
  value: string;
  title: string;
}

const FORMATS = ["email", "uri", "date", "date-time"] as const;

export interface FormField {
  name: string;
  kind: "text" | (typeof FORMATS)[number] | "number" | "integer" | "boolean" | "one" | "several";
  title: string;
  description: string;
  isRequired: boolean;
  /** Bounds on a number, on the length of a text, or on how many are chosen. */
  least?: JsonNumber;
  most?: JsonNumber;
  choices: Choice[];
  initial: Entry;
}

function listOf(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

function numberOf(value: Json | undefined): JsonNumber | undefined {
  return isJsonNumber(value) ? value : undefined;
}

function choicesOf(schema: Json | undefined): Choice[] {
  if (!isJsonObject(schema)) return [];
  const legacyTitles = listOf(schema.enumNames);
  const titled = listOf(schema.oneOf ?? schema.anyOf).filter(isJsonObject);
  const plain = listOf(schema.enum).map((value, index) => ({ const: value, title: legacyTitles[index] }));
  const titles = new Map([...plain, ...titled].map((option) => [option.const, optionalText(option.title)]));
  return [...titles].flatMap(([value, title]) => (typeof value === "string" ? { value, title: title ?? value } : []));
}

function kindOf({ type, format }: JsonObject, choices: Choice[]): FormField["kind"] | null {
  if (type === "array") return choices.length > 0 ? "several" : null;
  if (type === "number" || type === "integer" || type === "boolean") return type;
  if (choices.length > 0) return "one";
  return type === "string" ? (FORMATS.find((known) => known === format) ?? "text") : null;
}

/** The control for a date and time takes local time, with no zone. */
function inLocalTime(instant: string): string {
  const date = new Date(instant);
  if (Number.isNaN(date.getTime())) return "";
  const shifted = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 19).replace(/:00$/, "");
}

/** A default that its control could not show is dropped, so that nothing is sent unseen. */
function initialEntry(kind: FormField["kind"], choices: Choice[], preset: Json | undefined): Entry {
  const text = optionalText(preset) ?? "";
  switch (kind) {
    case "boolean":
      return preset === true;
    case "several":
      return choices.map(({ value }) => value).filter((value) => listOf(preset).includes(value));
    case "one":
      return choices.some(({ value }) => value === text) ? text : "";
    case "number":
    case "integer":
      return isJsonNumber(preset) ? numberText(preset) : "";
    case "date":
      return /^\d{4}-\d\d-\d\d$/.test(text) ? text : "";
    case "date-time":
      return inLocalTime(text);
    default:
      return text;
  }
}

/** Null when the schema has a field of a kind that forms may not have. */
export function formFields(schema: JsonObject): FormField[] | null {
  const fields: FormField[] = [];
  for (const [name, property] of Object.entries(isJsonObject(schema.properties) ? schema.properties : {})) {
    if (!isJsonObject(property)) return null;
    const choices = choicesOf(property.type === "array" ? property.items : property);
    const kind = kindOf(property, choices);
    if (!kind) return null;
    fields.push({
      name,
      kind,
      title: optionalText(property.title) ?? name,
      description: optionalText(property.description) ?? "",
      isRequired: listOf(schema.required).includes(name),
      least: numberOf(property.minimum ?? property.minLength ?? property.minItems),
      most: numberOf(property.maximum ?? property.maxLength ?? property.maxItems),
      choices,
      initial: initialEntry(kind, choices, property.default),
    });
  }
  return fields;
}
