import { messageOf } from "../../shared/errors.ts";
import { visibleJson } from "../../shared/hidden-characters.ts";
import { isJsonObject, type JsonObject, parseJson } from "../../shared/json.ts";
import { type ArgumentField, fieldsOf, fieldsToJson } from "./fields.ts";

/** Arguments that a person is writing, in a form or as JSON text. */
export type ArgumentsDraft = { mode: "fields"; fields: ArgumentField[] } | { mode: "json"; text: string };

const BEYOND_FIELDS = ["$ref", "allOf", "anyOf", "oneOf", "patternProperties"];

/** Starts as JSON when the schema takes arguments but names none that a form could show. */
export function startDraft(schema: JsonObject, values: JsonObject): ArgumentsDraft {
  const fields = fieldsOf(schema, values);
  const takesOthers = BEYOND_FIELDS.some((keyword) => keyword in schema) || Boolean(schema.additionalProperties);
  return fields.length === 0 && takesOthers ? { mode: "json", text: visibleJson(values) } : { mode: "fields", fields };
}

export function draftToJson(draft: ArgumentsDraft): string {
  return draft.mode === "json" ? draft.text : fieldsToJson(draft.fields);
}

/** Throws, so that nothing typed is lost, when the draft cannot be carried over. */
export function inOtherMode(draft: ArgumentsDraft, schema: JsonObject): ArgumentsDraft {
  if (draft.mode === "fields") return { mode: "json", text: fieldsToJson(draft.fields) };
  let values: unknown;
  try {
    values = parseJson(draft.text);
  } catch (error) {
    throw new Error(`This is not valid JSON: ${messageOf(error)}`);
  }
  if (!isJsonObject(values)) throw new Error("The arguments must be a JSON object.");
  return { mode: "fields", fields: fieldsOf(schema, values) };
}
