import { isDeepStrictEqual } from "node:util";
import { type JsonObject, nestsDeeperThan, parseJson } from "../../../../shared/json.ts";
import { chooseAliases, renameInSchema, renameInValue } from "./aliases.ts";
import type { Dialect } from "./dialects.ts";
import { repairAndInline, repairAroundReferences } from "./references.ts";
import { admitsObjects, flattenRoot } from "./root.ts";

const MAX_CHARACTERS = 200_000;
const MAX_NESTING = 64;

export interface AdaptedSchema {
  schema: JsonObject;
  /** Arguments as the tool takes them, to what the model would have written. */
  forward(values: JsonObject): JsonObject;
  /** What the model wrote, to what the tool takes. Both are JSON text; text that does not parse is left alone. */
  restore(input: string): string;
}

/** `fault` finishes the sentence "Its schema …". */
export type Adaptation = AdaptedSchema | { fault: string };

function withLegalKeys(repaired: JsonObject, dialect: Dialect): AdaptedSchema {
  const aliases = chooseAliases(repaired, dialect.key);
  const flat = flattenRoot(repaired);
  if (aliases.size === 0) return { schema: flat, forward: (values) => values, restore: (input) => input };
  const schema = flattenRoot(renameInSchema(repaired, aliases));
  const originals = new Map(aliases.entries().map(([name, alias]) => [alias, name]));
  return {
    schema,
    forward: (values) => renameInValue(values, [flat], aliases) as JsonObject,
    restore(input) {
      try {
        return JSON.stringify(renameInValue(parseJson(input), [schema], originals));
      } catch {
        return input;
      }
    },
  };
}

function adapt(original: JsonObject, dialect: Dialect): Adaptation {
  if (dialect.followsReferences && !("$ref" in original)) {
    const adapted = withLegalKeys(repairAroundReferences(original, dialect), dialect);
    if (isDeepStrictEqual(adapted.schema, original)) return { ...adapted, schema: original };
  }
  const inlined = repairAndInline(original, dialect);
  if (!inlined) return { fault: "has too many parts" };
  return admitsObjects(inlined) ? withLegalKeys(inlined, dialect) : { fault: "does not describe an object" };
}

/**
 * A tool's input schema in a form that a provider takes. It may admit more than the original, against which
 * arguments are still checked. A schema that the provider takes as it is comes back equal.
 */
export function adaptSchema(original: JsonObject, dialect: Dialect): Adaptation {
  const adapted = adapt(original, dialect);
  if ("fault" in adapted) return adapted;
  if (nestsDeeperThan(adapted.schema, MAX_NESTING)) return { fault: `nests deeper than ${MAX_NESTING} levels` };
  const isTooLong = JSON.stringify(adapted.schema).length > MAX_CHARACTERS;
  return isTooLong ? { fault: "is longer than 200,000 characters" } : adapted;
}
