import { closeSync, existsSync, openSync, readSync, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";

export interface Command {
  command: string;
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** The file that a command names, as a POSIX system would look for it. */
export function findProgram({ command, cwd, env }: Omit<Command, "args">): string | undefined {
  const folders = command.includes("/") ? [""] : (env.PATH ?? "").split(delimiter);
  return folders.map((it) => resolve(cwd, it, command)).find((path) => existsSync(path) && statSync(path).isFile());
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
