// Ajv knows only doubles, in which two neighbouring ids are equal and 152345.67 is no multiple of 0.01. So it is given
// rounded copies, and the keywords that compare values look through those at the originals.
import type { Ajv, FuncKeywordDefinition } from "ajv";
import { type Json, type JsonObject, rounded } from "../../../shared/json.ts";
import { compareNumbers, isJsonNumber, isMultiple, type JsonNumber } from "../../../shared/numbers.ts";
import { canonicalJson } from "./fingerprint.ts";

/** What arithmetic in binary may have added to a multiple, as in 0.30000000000000004. */
const TOLERANCE = 1e-9;

const originals = new WeakMap<object, object>();

export function forAjv<T extends Json>(value: T): T {
  return rounded(value, originals);
}

function originalOf(container: object): JsonObject {
  return (originals.get(container) ?? container) as JsonObject;
}

interface Keyword<Value> extends Pick<FuncKeywordDefinition, "type" | "schemaType"> {
  message(wanted: Value, schema: JsonObject): string;
  test(wanted: Value, schema: JsonObject): (value: Value) => boolean;
}

function replace<Value extends Json>(ajv: Ajv, keyword: string, { message, test, ...types }: Keyword<Value>): void {
  const wantedIn = (schema: object): [Value, JsonObject] => [originalOf(schema)[keyword] as Value, originalOf(schema)];
  ajv.removeKeyword(keyword).addKeyword({
    ...types,
    keyword,
    errors: false,
    error: { message: ({ parentSchema = {} }) => message(...wantedIn(parentSchema)) },
    compile(_, schema) {
      const holds = test(...wantedIn(schema));
      return (value, place) => {
        const isInexact = typeof value !== "string" && place?.parentData;
        return holds(isInexact ? originalOf(place.parentData)[place.parentDataProperty] : value);
      };
    },
  });
}

/** In draft 4, an exclusive bound is a flag beside the plain one. */
function replaceBounds(ajv: Ajv, plain: string, exclusive: string, side: ">" | "<"): void {
  for (const keyword of [plain, exclusive]) {
    const mayEqual = (schema: JsonObject): boolean => keyword === plain && schema[exclusive] !== true;
    replace<JsonNumber>(ajv, keyword, {
      type: "number",
      schemaType: keyword === plain ? "number" : ["number", "boolean"],
      message: (bound, schema) => `must be ${side}${mayEqual(schema) ? "=" : ""} ${JSON.stringify(bound)}`,
      test: (bound, schema) => (value) => {
        if (!isJsonNumber(bound)) return true;
        const order = compareNumbers(value, bound);
        return order === 0 ? mayEqual(schema) : order > 0 === (side === ">");
      },
    });
  }
}

function isNearlyMultiple(value: JsonNumber, step: JsonNumber): boolean {
  if (typeof value !== "number" || typeof step !== "number") return false;
  const times = Math.abs(value / step);
  return times < 1 / TOLERANCE && Math.abs(times - Math.round(times)) < TOLERANCE;
}

export function withExactKeywords(ajv: Ajv): Ajv {
  replaceBounds(ajv, "minimum", "exclusiveMinimum", ">");
  replaceBounds(ajv, "maximum", "exclusiveMaximum", "<");
  replace<JsonNumber>(ajv, "multipleOf", {
    type: "number",
    schemaType: "number",
    message: (step) => `must be multiple of ${JSON.stringify(step)}`,
    test: (step) => (value) => isNearlyMultiple(value, step) || isMultiple(value, step),
  });
  replace<Json>(ajv, "const", {
    message: (wanted) => `must be equal to constant: ${JSON.stringify(wanted)}`,
    test: (wanted) => (value) => canonicalJson(value) === canonicalJson(wanted),
  });
  replace<Json[]>(ajv, "enum", {
    schemaType: "array",
    message: (choices) => `must be equal to one of the allowed values: ${JSON.stringify(choices)}`,
    test(choices) {
      if (choices.length === 0) throw new Error("an enum has no values");
      const allowed = new Set(choices.map(canonicalJson));
      return (value) => allowed.has(canonicalJson(value));
    },
  });
  replace<Json[]>(ajv, "uniqueItems", {
    type: "array",
    schemaType: "boolean",
    message: () => "must NOT have duplicate items",
    test: (isWanted) => (items) => !isWanted || new Set(items.map(canonicalJson)).size === items.length,
  });
  return ajv;
}
