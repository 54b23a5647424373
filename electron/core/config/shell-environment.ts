import { delimiter } from "node:path";
import { settlesWithin } from "../base/waiting.ts";

const SHELL_TIMEOUT_MS = 5_000;

/**
 * Foyer's environment, completed from the login shell's: an app started from the desktop lacks its PATH and exports.
 * A shell that hangs on its profile is not waited for.
 */
export async function loginEnvironment(): Promise<NodeJS.ProcessEnv> {
  const reading = import("shell-env").then(({ shellEnv }) => shellEnv());
  if (!(await settlesWithin(reading, SHELL_TIMEOUT_MS))) return process.env;
  const shell: NodeJS.ProcessEnv = await reading.catch(() => ({}));
  const folders = (path: string | undefined): string[] => path?.split(delimiter).filter(Boolean) ?? [];
  const [own, login] = [folders(process.env.PATH), folders(shell.PATH)];
  // Folders that only this process has were put there on purpose, by a version manager or a virtual environment.
  const PATH = [...own.filter((folder) => !login.includes(folder)), ...login].join(delimiter);
  return process.platform === "win32" ? process.env : { ...shell, ...process.env, PATH };
}
