import { type ChatDraft, hasContent, type SavedDraft } from "../../../../shared/drafts.ts";
import { messageOf } from "../../../../shared/errors.ts";
import { request } from "../../../bridge/request.ts";
import { draftOf, joined, messageIn, NO_MESSAGE, updateDraft, useDrafts } from "../../../state/drafts.ts";
import { reportFailure } from "../../../ui/toasts.tsx";

/** The most typing that a crash can cost. */
const SAVE_WITHIN_MS = 400;

const unsaved = new Set<string | null>();
let timer: ReturnType<typeof setTimeout> | undefined;
let hasFailed = false;

function toSave(chatId: string | null): ChatDraft {
  const { switchedOff, spendingCap, project, edits } = draftOf(chatId);
  const draft: SavedDraft = { ...messageIn(draftOf(chatId)), switchedOff, spendingCap, project, edits };
  const isEmpty = Object.values(draft).every((value) => !value || (Array.isArray(value) && value.length === 0));
  return { chatId, draft: isEmpty ? null : draft };
}

/** Saves what has changed now, rather than shortly. What cannot be saved goes with the next change. */
export async function saveDrafts(): Promise<void> {
  clearTimeout(timer);
  timer = undefined;
  const drafts = [...unsaved].map(toSave);
  unsaved.clear();
  if (drafts.length === 0) return;
  try {
    await request("drafts.save", { drafts });
    hasFailed = false;
  } catch (error) {
    for (const { chatId } of drafts) unsaved.add(chatId);
    if (!hasFailed) reportFailure(new Error(`Your draft is not saved: ${messageOf(error)}`));
    hasFailed = true;
  }
}

/** Brings back the saved drafts, and keeps saving them. What was written before that is added to the new chat's. */
export function restoreDrafts(saved: ChatDraft[]): void {
  const early = draftOf(null);
  updateDraft(null, () => NO_MESSAGE);
  for (const { chatId, draft } of saved) updateDraft(chatId, () => draft ?? {});
  useDrafts.subscribe((drafts, before) => {
    for (const [chatId, draft] of drafts) if (draft !== before.get(chatId)) unsaved.add(chatId);
    timer ??= setTimeout(saveDrafts, SAVE_WITHIN_MS);
  });
  if (hasContent(early)) updateDraft(null, (draft) => joined(draft, early));
  window.addEventListener("beforeunload", () => void saveDrafts());
}
