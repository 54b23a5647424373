import { create } from "zustand";
import type { CallDraft, CallReview } from "../../../shared/call.ts";
import { messageOf } from "../../../shared/errors.ts";
import { request } from "../../bridge/request.ts";
import { reportFailure } from "../../ui/toasts.tsx";

/** The core's drafts by call id, with the keystrokes that are still on their way to it. */
export const useCallDrafts = create<Record<string, CallDraft>>(() => ({}));

/** The ids of the calls whose latest change the core has not confirmed. */
const unsaved = new Map<string, Promise<unknown>>();

function show(callId: string, draft: CallDraft | null): void {
  useCallDrafts.setState(({ [callId]: _, ...others }) => (draft ? { ...others, [callId]: draft } : others), true);
}

async function save(callId: string): Promise<void> {
  const saving = request("call.saveDraft", { callId, draft: useCallDrafts.getState()[callId] ?? null });
  unsaved.set(callId, saving);
  try {
    await saving;
  } catch (error) {
    throw new Error(`Your edit or note was not kept. ${messageOf(error)}`);
  }
  if (unsaved.get(callId) === saving) unsaved.delete(callId);
}

/** Sent at once, never after a pause: requests keep their order, so no later click can overtake a keystroke. */
export function changeDraft(callId: string, change: Partial<CallDraft>): void {
  const draft = { edit: null, note: null, ...useCallDrafts.getState()[callId], ...change };
  show(callId, draft.edit || draft.note !== null ? draft : null);
  save(callId).catch(reportFailure);
}

/** Throws while the core lacks the draft of one of these calls, and so would not hold it. */
export async function ensureSaved(callIds: string[]): Promise<void> {
  await Promise.all(callIds.map((id) => unsaved.get(id)?.catch(() => save(id))));
}

export function forgetDraft(callId: string): void {
  unsaved.delete(callId);
  show(callId, null);
}

/** Takes over a draft that only the core has, as after a restart, and drops one that it has erased. */
export async function fetchReview(callId: string): Promise<CallReview> {
  const before = useCallDrafts.getState()[callId];
  const review = await request("call.review", { callId });
  const isInStep = !unsaved.has(callId) && useCallDrafts.getState()[callId] === before;
  if (isInStep && Boolean(before) !== Boolean(review.draft)) show(callId, review.draft);
  return review;
}
