import { closeSync, openSync, readSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import type { LocalLaunch } from "./launch.ts";

function firstLine(path: string): string | undefined {
  try {
    const [file, start] = [openSync(path, "r"), Buffer.alloc(256)];
    try {
      return start.toString("utf8", 0, readSync(file, start)).split("\n")[0];
    } finally {
      closeSync(file);
    }
  } catch {
    return undefined;
  }
}

/** The `#!` line of a command that is a script. The system blames the script when that line is at fault. */
export function shebangOf({ command, cwd, env }: LocalLaunch): string | undefined {
  const folders = command.includes("/") ? [""] : (env.PATH ?? "").split(delimiter);
  const line = folders.map((folder) => firstLine(resolve(cwd, folder, command))).find((it) => it !== undefined);
  return line?.startsWith("#!") ? line : undefined;
}
