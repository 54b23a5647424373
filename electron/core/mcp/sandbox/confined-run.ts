import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { workerScript } from "../../base/worker-script.ts";
import type { Command } from "../programs.ts";
import {
  type Confinement,
  isWithinAny,
  newScratchPath,
  PLAN_VARIABLE,
  type Plan,
  removeScratch,
  temporaryFolderIn,
} from "./plan.ts";

const KEEPER = workerScript("sandbox-keeper");

/** Where package runners must write, and where in the home folder that is by default. */
const CACHES = {
  NPM_CONFIG_CACHE: ".npm",
  XDG_CACHE_HOME: ".cache",
  UV_CACHE_DIR: ".cache/uv",
  UV_TOOL_DIR: ".local/share/uv/tools",
};

function innerEnvironment(env: NodeJS.ProcessEnv, writable: string[], temporary: string): NodeJS.ProcessEnv {
  const setting = (wanted: string): string | undefined =>
    Object.entries(env).findLast(([name]) => name.toUpperCase() === wanted)?.[1];
  const caches = Object.entries(CACHES).map(([name, usual]) => {
    const place = setting(name) ?? join(homedir(), usual);
    return [name, isWithinAny(place, writable) ? place : join(temporary, name.toLowerCase())];
  });
  // The sandbox's own proxy is the only way out.
  const kept = Object.entries(env).filter(
    ([name]) => !/^(https?|all|no)_proxy$/i.test(name) && !(name.toUpperCase() in CACHES),
  );
  const proxy = { NODE_USE_ENV_PROXY: "1" };
  return { ...Object.fromEntries([...kept, ...caches]), ...proxy, TMPDIR: temporary, TMP: temporary, TEMP: temporary };
}

/**
 * Linux shows a closed folder as empty, but on macOS a program in one cannot even learn where it is, which ends npx and
 * uvx. So there the home folder gives way to the temporary one, unless an argument counts on it.
 */
function startOf(
  { command, args, cwd }: Command,
  { read, write, closed }: Omit<Confinement, "outerEnv">,
  temporary: string,
): Pick<Plan, "commandLine" | "cwd"> {
  const asWritten = { commandLine: [command, ...args], cwd };
  if (process.platform !== "darwin" || cwd !== homedir() || !closed.includes(realpathSync(cwd))) return asWritten;
  const isListed = (path: string): boolean => existsSync(path) && isWithinAny(realpathSync(path), [...read, ...write]);
  if (args.some((arg) => !isAbsolute(arg) && isListed(resolve(cwd, arg)))) return asWritten;
  return { commandLine: [command.includes("/") ? resolve(cwd, command) : command, ...args], cwd: temporary };
}

/** What to start in a server's place so that it runs confined, and what to do when that has ended. */
export function confinedRun(
  server: Command,
  { outerEnv, ...confinement }: Confinement,
): { launch: Command; cleanUp(): Promise<void> } {
  const scratch = newScratchPath();
  const temporary = temporaryFolderIn(scratch);
  const env = innerEnvironment(server.env, confinement.write, temporary);
  const plan: Plan = { ...confinement, ...startOf(server, confinement, temporary), env, scratch };
  return {
    launch: {
      command: process.execPath,
      args: ["--disable-warning=ExperimentalWarning", KEEPER],
      cwd: "/",
      env: { ...outerEnv, ELECTRON_RUN_AS_NODE: "1", [PLAN_VARIABLE]: JSON.stringify(plan) },
    },
    // The keeper does this too, unless it is killed.
    cleanUp: () => removeScratch(scratch),
  };
}
