import { isJsonObject, type Json, type JsonObject, optionalText } from "../../../../shared/json.ts";
import { withoutRepeats } from "../repeated-arguments.ts";
import { parseOrUndefined } from "../streams.ts";

export interface StreamedCall {
  index: number | undefined;
  id: string;
  name: string;
  input: string;
  /** Gemini's, behind its compatible address. */
  thoughtSignature: string | undefined;
}

const objectAt = (value: Json | undefined): JsonObject => (isJsonObject(value) ? value : {});
const isPlaceholder = (input: string): boolean => /^(\s*\{\s*\})+\s*$/.test(input);
const opensObject = (input: string): boolean => /^\s*\{/.test(input);
const isComplete = (input: string): boolean =>
  input.trimEnd().endsWith("}") && parseOrUndefined(withoutRepeats(input)) !== undefined;

function readFragment({ index, id, function: called, extra_content: extra }: JsonObject): StreamedCall {
  const { name, arguments: input = "" } = objectAt(called);
  return {
    index: typeof index === "number" ? index : undefined,
    id: optionalText(id)?.trim() ?? "",
    name: optionalText(name)?.trim() ?? "",
    input: typeof input === "string" ? input : input === null ? "" : JSON.stringify(input),
    thoughtSignature: optionalText(objectAt(objectAt(extra).google).thought_signature),
  };
}

/** Some servers give every call the same index or id, or none, so a name may begin a new call in an old place. */
function beginsAnother(call: StreamedCall, { index, id, name, input }: StreamedCall): boolean {
  if (!name || !call.name) return false;
  if (name !== call.name || (index === undefined && !id)) return true;
  if (index !== undefined && call.index !== undefined && index !== call.index) return true;
  if (id && call.id && id !== call.id) return opensObject(input) || (!input && (!call.input || isComplete(call.input)));
  return opensObject(input) && !isPlaceholder(input) && !isPlaceholder(call.input) && isComplete(call.input);
}

/** Joins the pieces in which Chat Completions streams calls. The SDK would give a repeated call an id of its own. */
export class CallFragments {
  readonly #calls: StreamedCall[] = [];

  #latestLike({ index, id }: StreamedCall): StreamedCall | undefined {
    const hasId = (call: StreamedCall): boolean => id !== "" && call.id === id;
    const hasIndex = (call: StreamedCall): boolean => index !== undefined && call.index === index;
    if (index === undefined && !id) return this.#calls.at(-1);
    return (
      this.#calls.findLast((call) => hasId(call) && hasIndex(call)) ??
      this.#calls.findLast(hasIndex) ??
      this.#calls.findLast(hasId)
    );
  }

  add(raw: JsonObject): void {
    const fragment = readFragment(raw);
    const call = this.#latestLike(fragment);
    if (!call || beginsAnother(call, fragment)) return void this.#calls.push(fragment);
    call.id ||= fragment.id;
    call.name ||= fragment.name;
    call.thoughtSignature ??= fragment.thoughtSignature;
    call.input += fragment.input;
  }

  get calls(): StreamedCall[] {
    return this.#calls.filter(({ name, input }) => name || input).sort((a, b) => (a.index ?? 0) - (b.index ?? 0));
  }
}
