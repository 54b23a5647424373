import { type ArgumentsDraft, draftToJson } from "../../../shared/arguments-draft.ts";
import { messageOf } from "../../../shared/errors.ts";
import { visibleJson } from "../../../shared/hidden-characters.ts";
import { isJsonObject, type JsonObject, parseJson } from "../../../shared/json.ts";
import { type ArgumentField, describeField, fieldsOf } from "./fields.ts";

export { draftToJson };

/** A draft that a form can show. */
export type FormDraft = ArgumentsDraft<ArgumentField>;

const BEYOND_FIELDS = ["$ref", "allOf", "anyOf", "oneOf", "patternProperties"];

/** Starts as JSON when the schema takes arguments but names none that a form could show. */
export function startDraft(schema: JsonObject, values: JsonObject): FormDraft {
  const fields = fieldsOf(schema, values);
  const takesOthers = BEYOND_FIELDS.some((keyword) => keyword in schema) || Boolean(schema.additionalProperties);
  return fields.length === 0 && takesOthers ? { mode: "json", text: visibleJson(values) } : { mode: "fields", fields };
}

/** Puts the schema's words back beside entries that were stored without them. */
export function formOf(draft: ArgumentsDraft, schema: JsonObject): FormDraft {
  return draft.mode === "json" ? draft : { ...draft, fields: draft.fields.map((it) => describeField(schema, it)) };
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
  return { mode: "fields", fields: fieldsOf(schema, values) };
}
