import { create } from "zustand";
import type { ArgumentsDraft } from "../arguments/draft.ts";
import type { Picks } from "./allowance.ts";

/** Edits by call id. They outlive the dialog, so that looking at another chat does not undo them. */
export const useEdits = create<Record<string, ArgumentsDraft>>(() => ({}));

export function setEdit(callId: string, draft: ArgumentsDraft | null): void {
  useEdits.setState(({ [callId]: _, ...others }) => (draft ? { ...others, [callId]: draft } : others), true);
}

/** Picks by call id, kept like edits. */
export const usePicks = create<Record<string, Picks>>(() => ({}));

/** Null forgets them all. */
export function pick(callId: string, more: Picks | null): void {
  usePicks.setState(
    ({ [callId]: picks, ...others }) => (more ? { ...others, [callId]: { ...picks, ...more } } : others),
    true,
  );
}
