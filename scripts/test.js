// Usage: test.js [STEP,STEP… [ARGUMENTS FOR THE LAST STEP…]]
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ensureDependencies } from "./dependencies.js";
import { root } from "./paths.js";
import { prepareRuntime } from "./prepare-runtime.js";
import { runScript } from "./terminal.js";
import { steps } from "./test-steps.js";
import { onVirtualDisplay } from "./virtual-display.js";

/** @import { Counts, Step } from "./test-steps.js" */

/**
 * @param {Step} step
 * @param {string[]} extraArgs
 * @param {string} electron
 * @returns {Counts}
 */
function runStep(step, extraArgs, electron) {
  const scratch = mkdtempSync(join(tmpdir(), "foyer-report-"));
  const reportFile = join(scratch, "report.json");
  const display = onVirtualDisplay(step.needsDisplay);
  const env = {
    ...process.env,
    npm_node_execpath: process.execPath,
    ...step.prepare?.(electron),
    ELECTRON_RUN_AS_NODE: step.node === "electron" ? "1" : undefined,
    ...display.env,
    ...(step.report && { [step.report.variable]: reportFile }),
  };
  const node = step.node === "electron" ? electron : process.execPath;
  const [command = node, ...args] = [...display.command, node, ...step.command, ...extraArgs];
  try {
    const { error, status } = spawnSync(command, args, { cwd: root, env, stdio: "inherit" });
    if (error) throw error;
    const report = existsSync(reportFile) && JSON.parse(readFileSync(reportFile, "utf8"));
    const { passed, failed } = report && step.report ? step.report.counts(report) : { passed: 0, failed: 0 };
    // A step can fail with no failing test, and the last line must not then say "0 failed".
    return { passed, failed: status === 0 ? failed : Math.max(failed, 1) };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** @param {number} start */
function secondsSince(start) {
  return `${Math.round((performance.now() - start) / 1000)} s`;
}

await runScript(() => {
  const [selection, ...extraArgs] = process.argv.slice(2);
  const chosen = (selection?.split(",") ?? Object.keys(steps).filter((name) => !steps[name]?.isExtra)).map((name) => {
    const step = steps[name];
    if (!step) throw new Error(`There is no step "${name}". Choose from: ${Object.keys(steps).join(", ")}.`);
    return { name, step };
  });
  ensureDependencies();
  const { executable } = prepareRuntime({ forTests: true });

  const total = { passed: 0, failed: 0 };
  const failedSteps = [];
  const times = [];
  for (const [index, { name, step }] of chosen.entries()) {
    console.log(`\n== ${name}`);
    const start = performance.now();
    const { passed, failed } = runStep(step, index === chosen.length - 1 ? extraArgs : [], executable);
    times.push(`${name} ${secondsSince(start)}`);
    total.passed += passed;
    total.failed += failed;
    if (failed > 0) failedSteps.push(name);
  }

  console.log(`\nTimes: ${times.join(", ")}; ${secondsSince(0)} in all`);
  if (failedSteps.length > 0) console.log(`\nFailed steps: ${failedSteps.join(", ")}`);
  console.log(`\n${total.passed} passed, ${total.failed} failed`);
  process.exitCode = failedSteps.length > 0 ? 1 : 0;
});
