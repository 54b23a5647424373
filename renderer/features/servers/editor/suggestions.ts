import { findNodeAtLocation, getLocation, type JSONPath, parseTree } from "jsonc-parser";
import { isJsonObject, type Json, type JsonObject } from "../../../../shared/json.ts";

export interface Suggestion {
  /** A key or a value, as JSON. */
  label: string;
  description?: string;
  /** What replaces the word being typed. The caret ends up between the two. */
  insert: [before: string, after: string];
}

export interface Suggestions {
  from: number;
  to: number;
  options: Suggestion[];
}

const EMPTY_VALUES: Record<string, Suggestion["insert"]> = {
  string: ['"', '"'],
  array: ["[", "]"],
  object: ["{", "}"],
};

function objectOr(value: Json | undefined): JsonObject {
  return isJsonObject(value) ? value : {};
}

function schemaAt(root: JsonObject, path: JSONPath): JsonObject {
  return path.reduce<JsonObject>(
    (schema, step) =>
      objectOr(
        typeof step === "number" ? schema.items : (objectOr(schema.properties)[step] ?? schema.additionalProperties),
      ),
    root,
  );
}

function keyOptions(schema: JsonObject, taken: unknown[], hasColon: boolean): Suggestion[] {
  return Object.entries(objectOr(schema.properties))
    .filter(([key]) => !taken.includes(key))
    .map(([key, property]) => {
      const { type, description } = objectOr(property);
      const label = JSON.stringify(key);
      const [opening, closing] = EMPTY_VALUES[String(type)] ?? ["", ""];
      return {
        label,
        description: typeof description === "string" ? description : undefined,
        insert: hasColon ? [label, ""] : [`${label}: ${opening}`, closing],
      };
    });
}

function valueOptions(schema: JsonObject): Suggestion[] {
  const values = Array.isArray(schema.enum) ? schema.enum : schema.type === "boolean" ? [true, false] : [];
  return values.map((value) => JSON.stringify(value)).map((label) => ({ label, insert: [label, ""] }));
}

/** The keys or values that `schema` allows at `offset` in a document that may be half written. */
export function suggestionsAt(schema: JsonObject, text: string, offset: number): Suggestions {
  const { path, isAtPropertyKey, previousNode: node } = getLocation(text, offset);
  const isInToken = node !== undefined && node.offset < offset && offset <= node.offset + node.length;
  const lineSoFar = text.slice(text.lastIndexOf("\n", offset - 1) + 1, offset);
  const from = isInToken ? node.offset : offset - (/\w*$/.exec(lineSoFar)?.[0].length ?? 0);
  const to = isInToken ? node.offset + node.length : offset;
  if (!isAtPropertyKey) return { from, to, options: valueOptions(schemaAt(schema, path)) };

  const owner = path.slice(0, -1);
  const tree = parseTree(text);
  const siblings = (tree && findNodeAtLocation(tree, owner)?.children) ?? [];
  const taken = siblings.filter((it) => it.offset !== from).map((it) => it.children?.[0]?.value);
  return { from, to, options: keyOptions(schemaAt(schema, owner), taken, /^\s*:/.test(text.slice(to))) };
}
