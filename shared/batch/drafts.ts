import type { CallDraft, Decision } from "../call.ts";

/** The draft of a call that is a row of a table. */
export interface RowDraft extends CallDraft {
  /** Absent, the row is left out if it has a note. */
  isLeftOut?: boolean;
  /** For every denial that has no note of its own. One call of the batch keeps it. */
  batchNote?: string;
}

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
export function isBegun(draft: RowDraft | null | undefined): boolean {
  return Boolean(draft && (draft.edit || draft.note !== null));
}

export function isLeftOut(draft: RowDraft | null | undefined): boolean {
  return Boolean(draft && (draft.isLeftOut ?? draft.note !== null));
}

export function isBlank(draft: RowDraft): boolean {
  return !isBegun(draft) && !draft.isLeftOut && draft.batchNote === undefined;
}

/** Null when nothing is left that holds the call. */
export function withLeftOut(draft: RowDraft | null, isLeftOut: boolean): RowDraft | null {
  const changed = { edit: null, note: null, ...draft, isLeftOut };
  return isBlank(changed) ? null : changed;
}
