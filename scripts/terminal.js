import { spawnSync } from "node:child_process";

/**
 * Set-up speaks on stderr only, because stdout may be carrying a command's JSON.
 * @param {string} message
 */
export function notice(message) {
  process.stderr.write(`foyer: ${message}\n`);
}

/**
 * Runs a set-up command with its output on stderr, and throws unless it succeeds.
 * @param {string} command
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function runSetupCommand(command, args, options = {}) {
  const { error, status, signal } = spawnSync(command, args, { stdio: ["ignore", 2, 2], ...options });
  if (status === 0) return;
  throw new Error(`\`${[command, ...args].join(" ")}\` failed: ${error?.message ?? signal ?? `exit code ${status}`}`);
}

/** @param {unknown} error */
export function reportFailure(error) {
  notice(error instanceof Error ? error.message : String(error));
  process.exitCode = 1;
}

/**
 * Runs a script's body, showing a failure as its message rather than as a stack trace.
 * @param {() => unknown} body
 */
export async function runScript(body) {
  try {
    await body();
  } catch (error) {
    reportFailure(error);
  }
}
