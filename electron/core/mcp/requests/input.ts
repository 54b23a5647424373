import { isJsonObject, type Json, type JsonObject, nestsDeeperThan, optionalText } from "../../../../shared/json.ts";
import type { QuestionBody } from "../../../../shared/question.ts";
import type { Asker, Questions } from "./questions.ts";

const MAX_FIELDS = 200;
const MAX_FORM_CHARACTERS = 200_000;
const [REJECTED, METHOD_NOT_FOUND, INVALID_PARAMS] = [-1, -32601, -32602];

/** Foyer will not answer what a server asked. The SDK sends `code` as a JSON-RPC error. */
export class InputRefused extends Error {
  readonly code: number;

  constructor(message: string, code = REJECTED) {
    super(message);
    this.code = code;
  }
}

/** The person said no. */
export class InputDeclined extends InputRefused {}

/** Whose content a server's request may hold. */
export interface Provenance {
  /** The chats of the calls that it could belong to, the likeliest first. */
  chatIds: string[];
  /** It could also belong to no call, and then to any chat that uses the server. */
  isUnknown: boolean;
}

export interface InputServices {
  questions: Questions;
  sample(params: JsonObject, asker: Asker, provenance: Provenance, signal: AbortSignal): Promise<JsonObject>;
}

function malformed(why: string): InputRefused {
  return new InputRefused(`The server's question cannot be shown: ${why}.`, INVALID_PARAMS);
}

function isField(field: Json): boolean {
  if (!isJsonObject(field)) return false;
  if (field.type !== "array") return ["string", "number", "integer", "boolean"].includes(field.type as string);
  return isJsonObject(field.items) && Array.isArray(field.items.enum ?? field.items.anyOf ?? field.items.oneOf);
}

export function elicitation(params: JsonObject): QuestionBody {
  if (nestsDeeperThan(params, 10) || JSON.stringify(params).length > MAX_FORM_CHARACTERS) {
    throw malformed(`it is larger than the limit of ${MAX_FORM_CHARACTERS} characters, or nested`);
  }
  const message = optionalText(params.message) ?? "";
  if (params.mode === "url") {
    const url = URL.parse(optionalText(params.url) ?? "");
    if (!url || !/^https?:$/.test(url.protocol)) throw malformed("its address is not http or https");
    return { kind: "url", message, url: url.href };
  }
  if ((params.mode ?? "form") !== "form") throw malformed("it is neither a form nor an address");
  const schema = params.requestedSchema;
  const fields = isJsonObject(schema) ? (schema.properties ?? {}) : null;
  if (!isJsonObject(schema) || !isJsonObject(fields)) throw malformed("it has no form");
  if (Object.keys(fields).length > MAX_FIELDS) throw malformed(`it has more than the limit of ${MAX_FIELDS} fields`);
  const odd = Object.entries(fields).find(([, field]) => !isField(field));
  if (odd) throw malformed(`its field "${odd[0]}" is not text, a number, a switch or a choice`);
  return { kind: "form", message, schema: { ...schema, properties: fields } };
}

/** Answers a server's request, whether it came by itself, in a result or in a task. */
export async function answerInput(
  { method, params }: JsonObject,
  asker: Asker,
  provenance: Provenance,
  signal: AbortSignal,
  { questions, sample, roots }: InputServices & { roots: JsonObject[] },
): Promise<JsonObject> {
  const values = isJsonObject(params) ? params : {};
  if (method === "roots/list") return { roots };
  if (method === "sampling/createMessage") {
    if (values.tools || values.toolChoice) throw new InputRefused("Foyer samples without tools.", INVALID_PARAMS);
    return sample(values, asker, provenance, signal);
  }
  if (method === "elicitation/create") return { ...(await questions.ask(asker, elicitation(values), signal)) };
  throw new InputRefused(`The server asked for "${method}", which Foyer does not offer.`, METHOD_NOT_FOUND);
}
