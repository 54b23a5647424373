import { create } from "zustand";
import { prefer, usePreferences } from "../state/preferences.ts";

const narrow = matchMedia("(width < 700px)");

/** In a narrow window the sidebar is a drawer, which opens over the view and is not remembered. */
const useDrawer = create(() => ({ isNarrow: narrow.matches, isOpen: false }));
narrow.addEventListener("change", ({ matches }) => useDrawer.setState({ isNarrow: matches, isOpen: false }));

export function useSidebarState(): "beside" | "over" | "folded" {
  const { isNarrow, isOpen } = useDrawer();
  const isFolded = usePreferences((state) => state.isSidebarFolded);
  if (isNarrow) return isOpen ? "over" : "folded";
  return isFolded ? "folded" : "beside";
}

export function toggleSidebar(): void {
  const { isNarrow, isOpen } = useDrawer.getState();
  if (isNarrow) useDrawer.setState({ isOpen: !isOpen });
  else void prefer({ isSidebarFolded: !usePreferences.getState().isSidebarFolded });
}

export function closeDrawer(): void {
  if (useDrawer.getState().isOpen) useDrawer.setState({ isOpen: false });
}
