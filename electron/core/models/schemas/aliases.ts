import { isJsonObject, type Json, type JsonObject } from "../../../../shared/json.ts";
import { COMBINATORS, listAt, mapSubschemas, objectAt } from "./structure.ts";

const MAX_STEM = 58;

/** Pairs of names. Each alias differs from every other name in its schema, so the pairs can be reversed. */
export type Aliases = Map<string, string>;

function namesIn(schema: JsonObject, found = new Set<string>()): Set<string> {
  for (const name of [...Object.keys(objectAt(schema.properties)), ...listAt(schema.required)]) found.add(String(name));
  mapSubschemas(schema, (inner) => {
    namesIn(inner, found);
    return inner;
  });
  return found;
}

/** An alias for each property name in `schema` that does not match `legal`. */
export function chooseAliases(schema: JsonObject, legal: RegExp): Aliases {
  const taken = namesIn(schema);
  const aliases: Aliases = new Map();
  for (const name of [...taken].filter((it) => !legal.test(it)).sort()) {
    const words = name.replace(/\W+/g, "_").replace(/^_+|_+$/g, "") || "field";
    const stem = words.replace(/^(?=\d)/, "_").slice(0, MAX_STEM);
    let alias = stem;
    for (let suffix = 2; taken.has(alias); suffix++) alias = `${stem}_${suffix}`;
    taken.add(alias);
    aliases.set(name, alias);
  }
  return aliases;
}

export function renameInSchema(schema: JsonObject, aliases: Aliases): JsonObject {
  const rename = (name: Json): string => aliases.get(String(name)) ?? String(name);
  const renamed = mapSubschemas(schema, (inner) => renameInSchema(inner, aliases));
  if (renamed.required) renamed.required = listAt(renamed.required).map(rename);
  if (renamed.properties) {
    const entries = Object.entries(objectAt(renamed.properties)).map(([name, inner]): [string, Json] => [
      rename(name),
      // The tool's description may mention the real name, and an alias may have lost its meaning.
      aliases.has(name) ? { ...objectAt(inner), title: name } : inner,
    ]);
    renamed.properties = Object.fromEntries(entries);
  }
  return renamed;
}

/** A schema and those inside it that describe the same value. */
function withBranches(schema: Json | undefined): JsonObject[] {
  if (!isJsonObject(schema)) return [];
  const branches = COMBINATORS.flatMap((keyword) => listAt(schema[keyword]));
  const conditional = [schema.if, schema.then, schema.else, ...Object.values(objectAt(schema.dependentSchemas))];
  return [schema, ...[...branches, ...conditional].flatMap(withBranches)];
}

function describing(name: string, schema: JsonObject): (Json | undefined)[] {
  const properties = objectAt(schema.properties);
  if (Object.hasOwn(properties, name)) return [properties[name]];
  return [schema.additionalProperties, ...Object.values(objectAt(schema.patternProperties))];
}

/**
 * Renames the keys of a value, only where `schemas` name them, so free-form data stays as it is.
 * `schemas` use the same names as the value.
 */
export function renameInValue(value: Json, schemas: (Json | undefined)[], aliases: Aliases): Json {
  const here = schemas.flatMap(withBranches);
  if (here.length === 0) return value;
  if (Array.isArray(value)) {
    const at = (index: number): (Json | undefined)[] => here.map((it) => listAt(it.prefixItems)[index] ?? it.items);
    return value.map((item, index) => renameInValue(item, at(index), aliases));
  }
  if (!isJsonObject(value)) return value;
  const entries = Object.entries(value).map(([name, item]): [string, Json] => {
    const isNamed = here.some(
      (it) => Object.hasOwn(objectAt(it.properties), name) || listAt(it.required).includes(name),
    );
    const alias = isNamed ? aliases.get(name) : undefined;
    const inner = here.flatMap((it) => describing(name, it));
    return [alias === undefined || Object.hasOwn(value, alias) ? name : alias, renameInValue(item, inner, aliases)];
  });
  return Object.fromEntries(entries);
}
