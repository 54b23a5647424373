import { isAbsolute } from "node:path";
import { isWithin } from "../../policy/folders.ts";

/** The variable in which Foyer hands a `Plan` to the keeper. */
export const PLAN_VARIABLE = "FOYER_SANDBOX_PLAN";
/** Starts the keeper's last line when it could not set the sandbox up. */
export const SETUP_FAILED = "The sandbox could not be set up: ";

/** What a server may touch. Paths are real ones, without links. */
export interface Confinement {
  read: string[];
  write: string[];
  /** Closed but for what is listed beneath them. Foyer's own folder is the last. */
  closed: string[];
  network: string[];
  /** The keeper's environment. The server's own could make it run anything, outside the sandbox. */
  outerEnv: NodeJS.ProcessEnv;
}

/** One run of a sandboxed server. */
export interface Plan extends Omit<Confinement, "outerEnv"> {
  commandLine: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Made by the keeper, and gone when the server is. */
  scratch: string;
}

export function isWithinAny(path: string, folders: string[]): boolean {
  return isAbsolute(path) && folders.some((folder) => isWithin(path, folder));
}
