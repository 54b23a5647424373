import { create } from "zustand";
import { isBlank, type Refusal, withLeftOut } from "../../../shared/batch/drafts.ts";
import type { CallDraft, CallReview } from "../../../shared/call.ts";
import { messageOf } from "../../../shared/errors.ts";
import { request } from "../../bridge/request.ts";
import { reportFailure } from "../../ui/toasts.tsx";

/** The core's drafts by call id, with the keystrokes that are still on their way to it. */
export const useCallDrafts = create<Record<string, CallDraft>>(() => ({}));

/** The ids of the calls whose latest change the core has not confirmed. */
const unsaved = new Map<string, Promise<unknown>>();

/** In one step, however many change. */
function show(changes: (readonly [callId: string, draft: CallDraft | null])[]): void {
  if (changes.length === 0) return;
  const drafts = { ...useCallDrafts.getState() };
  for (const [callId, draft] of changes) {
    if (draft) drafts[callId] = draft;
    else delete drafts[callId];
  }
  useCallDrafts.setState(drafts, true);
}

async function confirm(callIds: string[], saving: Promise<unknown>, subject: string): Promise<void> {
  for (const id of callIds) unsaved.set(id, saving);
  try {
    await saving;
  } catch (error) {
    throw new Error(`Your ${subject} was not kept. ${messageOf(error)}`);
  }
  for (const id of callIds) if (unsaved.get(id) === saving) unsaved.delete(id);
}

function save(callId: string): Promise<void> {
  const draft = useCallDrafts.getState()[callId] ?? null;
  return confirm([callId], request("call.saveDraft", { callId, draft }), "edit or note");
}

/** Sent at once, never after a pause: requests keep their order, so no later click can overtake a keystroke. */
export function changeDraft(callId: string, change: Partial<CallDraft>): void {
  const draft: CallDraft = { edit: null, note: null, ...useCallDrafts.getState()[callId], ...change };
  // Typing a note unticks the row again.
  if ("note" in change && !draft.isLeftOut) delete draft.isLeftOut;
  show([[callId, isBlank(draft) ? null : draft]]);
  save(callId).catch(reportFailure);
}

export function leaveOut(callIds: string[], isLeftOut: boolean): void {
  const drafts = useCallDrafts.getState();
  show(callIds.map((id) => [id, withLeftOut(drafts[id] ?? null, isLeftOut)]));
  confirm(callIds, request("call.leaveOut", { callIds, isLeftOut }), "choice of rows").catch(reportFailure);
}

/** Throws while the core lacks the draft of one of these calls, and so would not hold it. */
export async function ensureSaved(callIds: string[]): Promise<void> {
  await Promise.all(callIds.map((id) => unsaved.get(id)?.catch(() => save(id))));
}

export function forgetDrafts(callIds: string[]): void {
  for (const id of callIds) unsaved.delete(id);
  show(callIds.filter((id) => id in useCallDrafts.getState()).map((id) => [id, null]));
}

/** Takes over a draft that only the core has, as after a restart, and drops one that it has erased. */
export async function fetchReviews(callIds: string[]): Promise<(CallReview | Refusal)[]> {
  const before = useCallDrafts.getState();
  const reviews = await request("call.reviewAll", { callIds });
  const now = useCallDrafts.getState();
  const isNews = ({ call: { id }, draft }: CallReview): boolean =>
    !unsaved.has(id) && now[id] === before[id] && Boolean(now[id]) !== Boolean(draft);
  show(reviews.flatMap((it) => ("call" in it && isNews(it) ? [[it.call.id, it.draft] as const] : [])));
  return reviews;
}
