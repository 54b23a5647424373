import { type ArgumentsDraft, draftToJson } from "../../../shared/arguments-draft.ts";
import type { CallReview, Shown } from "../../../shared/call.ts";
import { messageOf } from "../../../shared/errors.ts";
import { fingerprint } from "../base/fingerprint.ts";
import type { StoredCall } from "../store/calls.ts";
import { parseArguments } from "./arguments.ts";

/** Names all that an approval covers: the arguments, the tool, the server's settings and any sign-in. */
export function shownOf(call: StoredCall, edit: ArgumentsDraft | null): Required<Shown> {
  return {
    call: fingerprint([call.id, call.arguments, call.definition, call.fingerprint, call.problem]),
    edit: fingerprint(edit),
  };
}

export function readEdit(edit: ArgumentsDraft | null): CallReview["edited"] {
  try {
    return edit && { values: parseArguments(draftToJson(edit)) };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}
