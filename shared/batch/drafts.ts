import type { CallDraft, Decision } from "../call.ts";

export interface CallDecision {
  callId: string;
  decision: Decision;
}

/** Why one of several calls could not be reviewed or decided. */
export interface Refusal {
  callId: string;
  error: string;
}

/** Whether the call has an edit or a note of its own. */
export function isBegun(draft: CallDraft | null | undefined): boolean {
  return Boolean(draft && (draft.edit || draft.note !== null));
}

export function isLeftOut(draft: CallDraft | null | undefined): boolean {
  return Boolean(draft && (draft.isLeftOut ?? draft.note !== null));
}

export function isBlank(draft: CallDraft): boolean {
  return !isBegun(draft) && !draft.isLeftOut && draft.batchNote === undefined;
}

/** Null when nothing is left that holds the call. */
export function withLeftOut(draft: CallDraft | null, isLeftOut: boolean): CallDraft | null {
  const changed = { edit: null, note: null, ...draft, isLeftOut };
  return isBlank(changed) ? null : changed;
}
