import { request } from "../../bridge/request.ts";
import { openDialog } from "../../state/dialog.ts";
import type { Command } from "./command.ts";

export const diagnosticsCommands: Command[] = [
  { id: "help.diagnostics", title: "Copy diagnostics", menu: "Help", run: () => openDialog("diagnostics") },
  { id: "help.log", title: "Show the log file", menu: "Help", run: () => request("diagnostics.showLog", {}) },
];
