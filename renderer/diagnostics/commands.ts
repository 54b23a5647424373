import { request } from "../bridge/request.ts";
import type { Command } from "../commands/command.ts";
import { openDialog } from "../commands/dialog.ts";

export const diagnosticsCommands: Command[] = [
  { id: "help.diagnostics", title: "Copy diagnostics", menu: "Help", run: () => openDialog("diagnostics") },
  { id: "help.log", title: "Show the log file", menu: "Help", run: () => request("diagnostics.showLog", {}) },
];
