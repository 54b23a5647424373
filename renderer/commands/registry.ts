import { reportFailure } from "../ui/toasts.tsx";
import { chatCommands } from "./chat-commands.ts";
import type { Command } from "./command.ts";
import { goCommands } from "./go-commands.ts";
import { isPressed } from "./shortcut.ts";

/** Every command, in the order of the menus. A feature adds its list here, and loads anything heavy in `run`. */
export const commands: Command[] = [...chatCommands, ...goCommands];

function applies(command: Command): boolean {
  return command.when?.() ?? true;
}

async function runCommand(command: Command): Promise<void> {
  try {
    await command.run();
  } catch (error) {
    reportFailure(error);
  }
}

function handleKey(event: KeyboardEvent): void {
  if (event.defaultPrevented || event.isComposing || document.querySelector(":modal")) return;
  const command = commands.find((it) => it.shortcut && isPressed(it.shortcut, event) && applies(it));
  if (!command) return;
  event.preventDefault();
  void runCommand(command);
}

export function listenForCommands(): void {
  window.addEventListener("keydown", handleKey);
}
