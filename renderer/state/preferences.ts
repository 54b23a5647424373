import { create } from "zustand";
import type { Preferences } from "../../shared/ipc-desktop.ts";
import { request } from "../bridge/request.ts";
import { IS_MAC } from "../ui/keyboard.ts";
import { reportFailure } from "../ui/toasts.tsx";
import { openDialog } from "./navigation.ts";

export const ZOOMS = [0.67, 0.75, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2];
export const THEMES: [Preferences["theme"], string][] = [
  ["system", "System"],
  ["light", "Light"],
  ["dark", "Dark"],
];

export const usePreferences = create<Preferences>(() => ({
  theme: "system",
  zoom: 1,
  checksSpelling: false,
  staysInTray: false,
  isSidebarFolded: window.foyer.startsFolded,
  foldedProjects: [],
  foldedJobs: [],
}));

export async function loadPreferences(): Promise<void> {
  usePreferences.setState(await request("desktop.preferences", {}));
}

export async function prefer(change: Partial<Preferences>): Promise<void> {
  usePreferences.setState(change);
  await request("desktop.setPreferences", change).catch(reportFailure);
}

/** Asks first where turning it on downloads a dictionary. */
export function toggleSpelling(): void {
  const { checksSpelling } = usePreferences.getState();
  if (checksSpelling || IS_MAC) void prefer({ checksSpelling: !checksSpelling });
  else openDialog("spelling");
}
