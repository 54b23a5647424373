import { showView } from "../app/navigation.ts";
import type { Command } from "./command.ts";

export const goCommands: Command[] = [
  { id: "go.inbox", title: "Inbox", menu: "Go", shortcut: "Mod+2", run: () => showView("inbox") },
  { id: "go.servers", title: "Servers", menu: "Go", shortcut: "Mod+3", run: () => showView("servers") },
  { id: "go.rules", title: "Rules", menu: "Go", run: () => showView("rules") },
  { id: "go.audit", title: "Audit", menu: "Go", run: () => showView("audit") },
  { id: "go.settings", title: "Settings", menu: "Go", shortcut: "Mod+,", run: () => showView("settings") },
];
