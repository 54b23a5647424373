import { chatCommands } from "./chat-commands.ts";
import type { Command } from "./command.ts";
import { diagnosticsCommands } from "./diagnostics-commands.ts";
import { goCommands } from "./go-commands.ts";
import { historyCommands } from "./history-commands.ts";
import { windowCommands } from "./window-commands.ts";

/** Every command, in the order of the menus. A feature adds its list here, and loads anything heavy in `run`. */
export const commands: Command[] = [
  ...chatCommands,
  ...goCommands,
  ...historyCommands,
  ...windowCommands,
  ...diagnosticsCommands,
];
