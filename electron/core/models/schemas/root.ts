import { isDeepStrictEqual } from "node:util";
import type { Json, JsonObject } from "../../../../shared/json.ts";
import { COMBINATORS, CONDITIONALS, listAt, objectAt, withNote, without } from "./structure.ts";

export function admitsObjects({ type }: JsonObject): boolean {
  return [type ?? "object"].flat().includes("object");
}

function mergedProperties(schemas: JsonObject[]): JsonObject {
  const declarations = schemas.flatMap(({ properties }) => Object.entries(objectAt(properties)));
  const entries = [...Map.groupBy(declarations, ([name]) => name)].map(([name, group]): [string, Json] => {
    const all = group.map(([, schema]) => schema);
    const distinct = all.filter((schema, index) => all.findIndex((it) => isDeepStrictEqual(it, schema)) === index);
    return [name, distinct.length > 1 ? { anyOf: distinct } : objectAt(distinct[0])];
  });
  return Object.fromEntries(entries);
}

/** Providers want one object at the root, so a union there becomes the properties of all its branches. */
export function flattenRoot(schema: JsonObject): JsonObject {
  const branchesOf = (keyword: string): JsonObject[] =>
    listAt(schema[keyword]).map(objectAt).filter(admitsObjects).map(flattenRoot);
  const parts = [schema, ...branchesOf("allOf")];
  const choices = [...branchesOf("anyOf"), ...branchesOf("oneOf")];
  const needs = choices.map(({ required }) => listAt(required));
  const neededByAll = (needs[0] ?? []).filter((name) => needs.every((names) => names.includes(name)));
  const required = [...new Set([...parts.flatMap((part) => listAt(part.required)), ...neededByAll])];

  const flat: JsonObject = {
    ...without(schema, [...COMBINATORS, ...CONDITIONALS, "enum", "const"]),
    type: "object",
    properties: mergedProperties([...parts, ...choices]),
    ...(required.length > 0 && { required }),
  };
  if (!needs.every((names) => names.length > neededByAll.length) || needs.length === 0) return flat;
  return withNote(flat, `Give one of these sets of arguments: ${needs.map((names) => names.join(" + ")).join("; ")}.`);
}
