import { create } from "zustand";

/** The first frame holds only what a person needs to start typing. Lists and the last chat follow in the next. */
export const useHasPainted = create<boolean>(() => false);

export function announceFirstPaint(): void {
  const announce = (): void => useHasPainted.setState(true, true);
  // A window that is hidden gets no frames.
  if (document.hidden) announce();
  else requestAnimationFrame(() => setTimeout(announce));
}
