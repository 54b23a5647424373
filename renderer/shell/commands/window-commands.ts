import { openDialog } from "../../state/navigation.ts";
import { prefer, THEMES, toggleSpelling, usePreferences, ZOOMS } from "../../state/preferences.ts";
import { toggleSidebar } from "../sidebar-state.ts";
import type { Command } from "./command.ts";

function zoomCommand(id: string, title: string, shortcut: string, next: (zoom: number) => number | undefined): Command {
  function run(): Promise<void> {
    const { zoom } = usePreferences.getState();
    return prefer({ zoom: next(zoom) ?? zoom });
  }
  return { id, title, menu: "View", group: "zoom", shortcut, worksInDialogs: true, run };
}

export const windowCommands: Command[] = [
  { id: "sidebar.toggle", title: "Show or hide the sidebar", menu: "View", shortcut: "Mod+B", run: toggleSidebar },
  zoomCommand("zoom.in", "Zoom in", "Mod+=", (zoom) => ZOOMS.find((step) => step > zoom)),
  zoomCommand("zoom.out", "Zoom out", "Mod+-", (zoom) => ZOOMS.findLast((step) => step < zoom)),
  zoomCommand("zoom.reset", "Actual size", "Mod+0", () => 1),
  ...THEMES.map(
    ([theme, name]): Command => ({
      id: `theme.${theme}`,
      title: `${name} theme`,
      menu: "View",
      group: "theme",
      worksInDialogs: true,
      isOn: () => usePreferences.getState().theme === theme,
      run: () => prefer({ theme }),
    }),
  ),
  {
    id: "spelling.toggle",
    title: "Check spelling",
    menu: "Edit",
    group: "spelling",
    isOn: () => usePreferences.getState().checksSpelling,
    run: toggleSpelling,
  },
  {
    id: "help.shortcuts",
    title: "Keyboard shortcuts",
    menu: "Help",
    shortcut: "Mod+/",
    run: () => openDialog("shortcuts"),
  },
];
