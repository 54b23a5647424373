import type { MenuName } from "../../../shared/ipc-desktop.ts";
import { reportFailure } from "../../ui/toasts.tsx";

/** Something a person can ask for by menu, shortcut or palette. None may approve a call. */
export interface Command {
  id: string;
  title: string;
  menu: MenuName;
  /** Neighbours in a menu that share a group have no line between them. */
  group?: string;
  /** Such as "Mod+Shift+F", where Mod is Command on a Mac and Control elsewhere. */
  shortcut?: string;
  /** Whether it applies now. Absent means always. */
  when?(): boolean;
  /** For a command that shows a tick. */
  isOn?(): boolean;
  /** Other commands wait while a modal dialog is open. */
  worksInDialogs?: boolean;
  /** A failure is reported to the person. */
  run(): unknown;
}

export function applies(command: Command): boolean {
  return command.when?.() ?? true;
}

export async function runCommand(command: Pick<Command, "run">): Promise<void> {
  try {
    await command.run();
  } catch (error) {
    reportFailure(error);
  }
}
