import { create } from "zustand";
import type { Picks } from "./allowance.ts";

/** Picks by call id. They outlive the dialog, so that looking at another chat does not undo them. */
export const usePicks = create<Record<string, Picks>>(() => ({}));

/** Null forgets them all. */
export function pick(callId: string, more: Picks | null): void {
  usePicks.setState(
    ({ [callId]: picks, ...others }) => (more ? { ...others, [callId]: { ...picks, ...more } } : others),
    true,
  );
}
