import { isContainer, isJsonObject, type Json, type JsonObject } from "../../../shared/json.ts";

/** For one field. Unions inside `allOf` multiply, and references can make a small schema huge. */
const MAX_STEPS = 5_000;
const MAX_CHAIN = 50;

export function listOf(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

export function propertiesOf({ properties }: JsonObject): Map<string, Json> {
  return new Map(Object.entries(isJsonObject(properties) ? properties : {}));
}

export function typesOf({ type }: JsonObject): Json[] | undefined {
  return type === undefined ? undefined : [type].flat();
}

export function valuesOf(schema: JsonObject): Json[] | undefined {
  return schema.const !== undefined ? [schema.const] : Array.isArray(schema.enum) ? schema.enum : undefined;
}

/** Only within the schema itself: nothing is ever fetched. */
function target(reference: string, root: JsonObject): Json | undefined {
  if (!/^#(\/|$)/.test(reference)) return undefined;
  let place: Json | undefined = root;
  for (const step of decodeURIComponent(reference).split("/").slice(1)) {
    const key = step.replaceAll("~1", "/").replaceAll("~0", "~");
    place = isContainer(place) && Object.hasOwn(place, key) ? (place as JsonObject)[key] : undefined;
  }
  return place;
}

/** One schema for what fits both, or none when nothing does. The first one's words and default win. */
function merged(outer: JsonObject, inner: JsonObject): JsonObject[] {
  const both = { ...inner, ...outer };
  const [types, innerTypes] = [typesOf(outer), typesOf(inner)];
  if (types && innerTypes) {
    const allows = (list: Json[], type: Json): boolean =>
      list.includes(type) || (type === "integer" && list.includes("number"));
    both.type = [...new Set([...types, ...innerTypes])].filter((it) => allows(types, it) && allows(innerTypes, it));
    if (both.type.length === 0) return [];
  }
  if (Array.isArray(outer.enum) && Array.isArray(inner.enum)) {
    const allowed = new Set(inner.enum.map((it) => JSON.stringify(it)));
    both.enum = outer.enum.filter((it) => allowed.has(JSON.stringify(it)));
  }
  if (outer.required && inner.required) both.required = [...listOf(outer.required), ...listOf(inner.required)];
  if (outer.properties && inner.properties) {
    const properties = propertiesOf(outer);
    for (const [name, schema] of propertiesOf(inner)) {
      const other = properties.get(name);
      properties.set(name, other === undefined ? schema : { allOf: [other, schema] });
    }
    both.properties = Object.fromEntries(properties);
  }
  for (const key of ["items", "additionalProperties"]) {
    if (isJsonObject(outer[key]) && isJsonObject(inner[key])) both[key] = { allOf: [outer[key], inner[key]] };
  }
  return [both];
}

/**
 * The plain schemas that a value may fit, with references followed and unions spread out, one level deep: what they
 * hold is left for when it is shown, so a recursive schema ends. Null for a schema that cannot be followed.
 */
export function alternativesOf(schema: Json, root: JsonObject): JsonObject[] | null {
  let steps = 0;
  function step(): void {
    if (++steps > MAX_STEPS) throw new RangeError("Too many alternatives.");
  }

  function expand(part: Json | undefined, chain: number): JsonObject[] {
    step();
    if (part === undefined || chain > MAX_CHAIN) throw new RangeError("A reference leads nowhere.");
    if (!isJsonObject(part)) return part === false ? [] : [{}];
    const { $ref, allOf, anyOf, oneOf, ...own } = part;
    // How zod writes "undefined".
    if (isJsonObject(own.not) && Object.keys(own.not).length === 0) return [];
    const unions = [anyOf, oneOf].map(listOf).filter((union) => union.length > 0);
    // A union's title names the field, and would hide those that tell its alternatives apart.
    if (unions.length > 0) delete own.title;
    const demands = [
      ...(typeof $ref === "string" ? [[target($ref, root)]] : []),
      ...listOf(allOf).map((it) => [it]),
      ...unions,
    ];
    let found = [own];
    for (const demand of demands) {
      const choices = demand.flatMap((it) => expand(it, chain + 1));
      found = found.flatMap((outer) =>
        choices.flatMap((inner) => {
          step();
          return merged(outer, inner);
        }),
      );
    }
    return found;
  }

  try {
    return expand(schema, 0);
  } catch (error) {
    if (error instanceof RangeError || error instanceof URIError) return null;
    throw error;
  }
}
