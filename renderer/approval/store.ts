import { create } from "zustand";
import type { ArgumentsDraft } from "../arguments/draft.ts";

/** Edits by call id. They outlive the dialog, so that looking at another chat does not undo them. */
export const useEdits = create<Record<string, ArgumentsDraft>>(() => ({}));

export function setEdit(callId: string, draft: ArgumentsDraft | null): void {
  useEdits.setState(({ [callId]: _, ...others }) => (draft ? { ...others, [callId]: draft } : others), true);
}
