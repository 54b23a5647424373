import { isJsonObject, type Json, type JsonObject } from "../../../../shared/json.ts";

export const COMBINATORS = ["allOf", "anyOf", "oneOf"];
export const CONDITIONALS = ["not", "if", "then", "else"];
export const DEFINITIONS = ["$defs", "definitions"];

/** Keywords by what they hold: one schema, a list of schemas, or schemas by name. */
export const HOLDS_ONE = [
  ...CONDITIONALS,
  "items",
  "contains",
  "propertyNames",
  "additionalProperties",
  "unevaluatedProperties",
  "unevaluatedItems",
];
export const HOLDS_LIST = [...COMBINATORS, "prefixItems"];
export const HOLDS_MAP = [...DEFINITIONS, "properties", "patternProperties", "dependentSchemas"];

export const objectAt = (value: Json | undefined): JsonObject => (isJsonObject(value) ? value : {});
export const listAt = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);

export function mapValues(object: JsonObject, change: (value: Json) => Json): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
}

/** A copy of `schema` with `change` applied to each schema directly inside it. */
export function mapSubschemas(schema: JsonObject, change: (inner: JsonObject) => JsonObject): JsonObject {
  const visit = (value: Json): Json => (isJsonObject(value) ? change(value) : value);
  const entries = Object.entries(schema).map(([keyword, value]): [string, Json] => {
    if (HOLDS_ONE.includes(keyword)) return [keyword, visit(value)];
    if (HOLDS_LIST.includes(keyword)) return [keyword, listAt(value).map(visit)];
    return [keyword, HOLDS_MAP.includes(keyword) ? mapValues(objectAt(value), visit) : value];
  });
  return Object.fromEntries(entries);
}

export function without(schema: JsonObject, keywords: string[]): JsonObject {
  return Object.fromEntries(Object.entries(schema).filter(([keyword]) => !keywords.includes(keyword)));
}

/** Tells the model in words what the provider cannot be told in keywords. */
export function withNote(schema: JsonObject, note: string): JsonObject {
  return { ...schema, description: [schema.description, note].filter(Boolean).join(" ") };
}
