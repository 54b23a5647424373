import { spawn } from "node:child_process";
import { constants } from "node:os";
import { isatty } from "node:tty";
import { consoleCopyOf } from "./console-copy.js";
import { fromRoot, root } from "./paths.js";
import { reportFailure } from "./terminal.js";

/** @import { ChildProcess } from "node:child_process" */
/** @import { ElectronRuntime } from "./electron-runtime.js" */

/** Node's arguments for a command, as in build/bin. */
export const COMMAND_LINE = [
  "--disable-warning=ExperimentalWarning",
  // A run would otherwise collect garbage several times while it starts, and find next to none.
  "--initial-old-space-size=64",
  "--min-semi-space-size=16",
  fromRoot("dist/electron/cli.cjs"),
];

/**
 * @param {ElectronRuntime} runtime
 * @param {{ args?: string[], env?: NodeJS.ProcessEnv }} [options]
 */
export function spawnWindow({ executable, flags }, { args = [], env = {} } = {}) {
  // Terminals inside Electron-based editors can pass this variable on, and it would turn the app into plain Node.
  const fullEnv = { ...process.env, ...env, ELECTRON_RUN_AS_NODE: undefined };
  const chosen = process.env.FOYER_WINDOW_FLAGS?.match(/\S+/g) ?? [];
  return spawn(executable, [...flags, root, ...chosen, ...args], { stdio: "inherit", env: fullEnv });
}

/**
 * @param {ElectronRuntime} runtime
 * @param {string[]} args
 */
export function spawnCommandLine({ executable }, args) {
  return spawn(process.platform === "win32" ? consoleCopyOf(executable) : executable, [...COMMAND_LINE, ...args], {
    // No message crosses the channel: its closing tells the child that this process was killed.
    stdio: ["inherit", "inherit", "inherit", "ipc"],
    env: { ...process.env, ELECTRON_RUN_AS_NODE: "1" },
  });
}

/**
 * Passes signals down to the child and its exit code up.
 * @param {ChildProcess} child
 */
export function standInFor(child) {
  for (const signal of /** @type {const} */ (["SIGTERM", "SIGHUP", "SIGINT"])) {
    process.on(signal, () => {
      // A terminal sends Ctrl-C to the child as well, and one press must not count as two. A Windows console tells
      // the child of everything, and there `kill` would end it before it has ended its servers.
      if (process.platform !== "win32" && !(signal === "SIGINT" && isatty(0))) child.kill(signal);
    });
  }
  child.on("error", reportFailure);
  child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
}
