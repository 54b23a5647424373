import { closeSync, openSync, readSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import which from "which";

export interface Command {
  command: string;
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** The program that a command names. Relative paths start at the command's folder, which `which` does not know. */
export function findProgram({ command, cwd, env }: Omit<Command, "args">): string | undefined {
  const path = (env.PATH ?? "")
    .split(delimiter)
    .map((folder) => resolve(cwd, folder))
    .join(delimiter);
  return which.sync(command.includes("/") ? resolve(cwd, command) : command, { path, nothrow: true }) ?? undefined;
}

/** The `#!` line of a command that is a script. The system blames the script when that line is at fault. */
export function shebangOf(launch: Command): string | undefined {
  try {
    const [file, start] = [openSync(findProgram(launch) ?? "", "r"), Buffer.alloc(256)];
    const [line] = start.toString("utf8", 0, readSync(file, start)).split("\n");
    closeSync(file);
    return line?.startsWith("#!") ? line : undefined;
  } catch {
    return undefined;
  }
}
