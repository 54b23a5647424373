import {
  type ArgumentsDraft,
  draftToJson,
  type FieldEntry,
  type FieldsDraft,
  textEntry,
} from "../../../shared/arguments-draft.ts";
import { messageOf } from "../../../shared/errors.ts";
import { visibleJson } from "../../../shared/hidden-characters.ts";
import { isContainer, isJsonObject, type Json, type JsonObject, parseJson } from "../../../shared/json.ts";
import { isJsonNumber } from "../../../shared/numbers.ts";

export { draftToJson };

/** A draft that a form can show. */
export type FormDraft = (FieldsDraft & { schema: JsonObject }) | { mode: "json"; text: string };

/** Past these, a list or an object is edited as JSON. */
export const MAX_DEPTH = 12;
const MAX_FIELDS = 1_000;

/** It stops counting once it is past `limit`. */
function countValues(value: Json, limit: number): number {
  let count = 1;
  for (const item of isContainer(value) ? Object.values(value) : []) {
    if (count > limit) break;
    count += countValues(item, limit - count);
  }
  return count;
}

/** Made from the value alone, so that no schema can cause a part of it to be dropped or changed. */
export function entryOf(name: string, value: Json, depth: number, budget = { left: MAX_FIELDS }): FieldEntry {
  if (typeof value === "string") return textEntry(name, value);
  if (!isContainer(value)) return { name, kind: isJsonNumber(value) ? "number" : "literal", entry: visibleJson(value) };
  const size = countValues(value, budget.left);
  if (depth >= MAX_DEPTH || size > budget.left) return { name, kind: "json", entry: visibleJson(value) };
  budget.left -= size;
  if (Array.isArray(value)) return { name, kind: "list", entry: value.map((item) => entryOf("", item, depth + 1)) };
  return { name, kind: "object", entry: Object.entries(value).map(([key, item]) => entryOf(key, item, depth + 1)) };
}

/** Stands for exactly these values. */
export function startDraft(schema: JsonObject, values: JsonObject): FormDraft {
  const given = Object.entries(values);
  if (given.length > MAX_FIELDS) return { mode: "json", text: visibleJson(values) };
  const budget = { left: MAX_FIELDS };
  return { mode: "fields", schema, fields: given.map(([name, value]) => entryOf(name, value, 1, budget)) };
}

/** Puts the schema back beside entries that were stored without it. */
export function formOf(draft: ArgumentsDraft, schema: JsonObject): FormDraft {
  return draft.mode === "json" ? draft : { ...draft, schema };
}

/** Throws, so that nothing typed is lost, when the draft cannot be carried over. */
export function inOtherMode(draft: ArgumentsDraft, schema: JsonObject): FormDraft {
  if (draft.mode === "fields") return { mode: "json", text: draftToJson(draft) };
  let values: unknown;
  try {
    values = parseJson(draft.text);
  } catch (error) {
    throw new Error(`This is not valid JSON: ${messageOf(error)}`);
  }
  if (!isJsonObject(values)) throw new Error("The arguments must be a JSON object.");
  const form = startDraft(schema, values);
  if (form.mode === "json") throw new Error("These are more than the 1,000 arguments that a form shows.");
  return form;
}
