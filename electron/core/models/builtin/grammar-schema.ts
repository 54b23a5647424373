import type { GbnfJsonSchema } from "node-llama-cpp";
import { isJsonObject, type Json, type JsonObject } from "../../../../shared/json.ts";

/** The grammar has no optional properties, so each combination of them is an alternative of its own. */
const MAX_COMBINED_OPTIONALS = 5;
const MAX_DEPTH = 8;
const MAX_ALTERNATIVES = 200;

const SCALARS = ["string", "number", "integer", "boolean", "null"] as const;
const ANY_OBJECT: GbnfJsonSchema = { type: "object", additionalProperties: true };
const ANY: GbnfJsonSchema = {
  oneOf: [{ type: ["string", "number", "boolean", "null"] }, ANY_OBJECT, { type: "array" }],
};

/** The library does not escape every character that JSON does, so only plain values are spelled out. */
function isLiteral(value: Json): value is string | number | boolean | null {
  if (typeof value === "string") return value.length <= 200 && !/[\p{C}"\\]/u.test(value);
  return typeof value === "number" ? Number.isSafeInteger(value) : typeof value !== "object" || value === null;
}

function either(alternatives: GbnfJsonSchema[]): GbnfJsonSchema {
  return alternatives.length > 1 ? { oneOf: alternatives } : (alternatives[0] ?? ANY);
}

function objectSchema(node: JsonObject, depth: number): GbnfJsonSchema {
  const properties = isJsonObject(node.properties) ? node.properties : {};
  const names = Object.keys(properties);
  const required = Array.isArray(node.required) ? node.required : [];
  const isComposed = ["$ref", "allOf", "anyOf", "oneOf", "if", "patternProperties"].some((keyword) => keyword in node);
  const isSpellable = names.length <= MAX_ALTERNATIVES && names.every((name) => isLiteral(name) && !(name in {}));
  if (isComposed || !isSpellable || required.some((name) => !names.includes(name as string))) return ANY_OBJECT;
  if (names.length === 0) {
    const takesNothing = node.additionalProperties === false || (depth === 0 && !node.additionalProperties);
    return takesNothing ? { type: "object", properties: {} } : ANY_OBJECT;
  }

  const fields = names.map((name) => [name, convert(properties[name], depth + 1)] as const);
  const optional = names.filter((name) => !required.includes(name));
  const shapeWith = (chosen: string[]): { type: "object"; properties: Record<string, GbnfJsonSchema> } => ({
    type: "object",
    properties: Object.fromEntries(fields.filter(([name]) => required.includes(name) || chosen.includes(name))),
  });
  // Combinations inside combinations would multiply.
  const limit = depth === 0 ? MAX_COMBINED_OPTIONALS : 0;
  if (node.additionalProperties || optional.length > limit) return { ...shapeWith([]), additionalProperties: true };
  const combinations = optional.reduce<string[][]>((all, name) => all.flatMap((it) => [it, [...it, name]]), [[]]);
  return either(combinations.map(shapeWith));
}

function typedSchema(type: Json, node: JsonObject, depth: number): GbnfJsonSchema {
  if (type === "object") return objectSchema(node, depth);
  if (type === "array") {
    const hasOneItemType = isJsonObject(node.items) && !node.prefixItems;
    return hasOneItemType ? { type, items: convert(node.items, depth + 1) } : { type };
  }
  const scalar = SCALARS.find((name) => name === type);
  return scalar ? { type: scalar } : ANY;
}

function convert(node: Json | undefined, depth: number): GbnfJsonSchema {
  if (!isJsonObject(node) || depth > MAX_DEPTH) return ANY;
  const values = node.const === undefined ? node.enum : [node.const];
  if (Array.isArray(values) && values.length > 0 && values.length <= MAX_ALTERNATIVES && values.every(isLiteral))
    return { enum: values };
  const type = node.type ?? (node.properties ? "object" : undefined);
  const union = node.anyOf ?? node.oneOf;
  if (type === undefined && Array.isArray(union) && union.length <= MAX_ALTERNATIVES)
    return either(union.map((member) => convert(member, depth + 1)));
  const types = [...new Set([type ?? null].flat())].slice(0, SCALARS.length + 2);
  return either(types.map((name) => typedSchema(name, node, depth)));
}

/**
 * The shape that the grammar holds a call's arguments to. Whatever it cannot express (patterns, bounds, references) is
 * left free rather than forbidden, and the arguments are checked against the tool's own schema later.
 */
export function grammarSchema(inputSchema: JsonObject): GbnfJsonSchema {
  return objectSchema(inputSchema, 0);
}
