// What providers refuse in a tool, written apart from the code that adapts tools so that it can test that code.
import { Ajv2020 } from "ajv/dist/2020.js";
import { demand, type Sent } from "./api-format.ts";

const isCurrentDraft = new Ajv2020().getSchema("https://json-schema.org/draft/2020-12/schema");

export interface SchemaRules {
  key?: RegExp;
  takesReferences?: boolean;
  compilesGrammar?: boolean;
}

function* subschemas(schema: Sent): Iterable<Sent> {
  if (typeof schema !== "object") return;
  yield schema;
  const named = [schema.properties, schema.$defs, schema.definitions].flatMap((it) => Object.values(it ?? {}));
  const listed = [schema.anyOf, schema.oneOf, schema.allOf, schema.prefixItems].flatMap((it) => it ?? []);
  for (const inner of [...named, ...listed, schema.items, schema.additionalProperties]) yield* subschemas(inner);
}

function checkGrammar({ pattern, minLength, maxLength, minItems, maxItems }: Sent): void {
  demand(!pattern || /^\^.*\$$/.test(pattern), "Pattern must start with '^' and end with '$'");
  demand(!/\(\?|\\[dswb]/i.test(pattern ?? ""), "failed to parse grammar");
  demand(![minLength, maxLength, minItems, maxItems].some((count) => count >= 2_000), "too many repetitions");
}

export function checkTool(name: string, root: Sent, { key, takesReferences, compilesGrammar }: SchemaRules): void {
  demand(/^[a-zA-Z_][\w-]{0,62}$/.test(name), `The name "${name}" is not legal.`);
  demand(isCurrentDraft?.(root), "It must match JSON Schema draft 2020-12.");
  demand(root.type === "object" && root.properties, "The root must be an object with properties.");
  demand(!["anyOf", "oneOf", "allOf", "enum", "not"].some((it) => it in root), "No union at the top level.");
  for (const schema of subschemas(root)) {
    demand(![schema.type].flat().includes("array") || schema.items, "An array is missing items.");
    if ("$ref" in schema) {
      const [, place = "", definition = ""] = schema.$ref.split("/");
      const isFound = schema.$ref === "#" || (schema.$ref.startsWith("#/") && root[place]?.[definition]);
      demand(takesReferences && isFound, `The reference ${schema.$ref} cannot be resolved.`);
    }
    for (const [property, inner] of Object.entries(schema.properties ?? {})) {
      demand(key?.test(property) ?? true, `Property keys should match pattern ${key}.`);
      demand(typeof inner === "object", "A property must be an object.");
    }
    if (compilesGrammar) checkGrammar(schema);
  }
}
