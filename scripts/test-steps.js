import { prepareInterop } from "./interop.js";
import { fromRoot } from "./paths.js";
import { targets } from "./targets.js";

/**
 * @typedef {{ passed: number, failed: number }} Counts
 *
 * @typedef {object} Step
 * @property {string[]} command A script and its arguments.
 * @property {"electron"} [node] Runs on Electron's Node, as the app does, rather than on this one.
 * @property {boolean} [needsDisplay]
 * @property {boolean} [isExtra] Runs only when it is named, because it downloads a lot or takes long.
 * @property {(electron: string) => NodeJS.ProcessEnv} [prepare] Installs what it needs, and gives its variables.
 * @property {{ variable: string, counts: (report: any) => Counts }} [report] The variable that tells a test runner
 *   where to write its JSON report, and how to read that report.
 */

/**
 * @param {string} project
 * @returns {Step}
 */
function vitest(project) {
  return {
    command: [fromRoot("node_modules/vitest/vitest.mjs"), "run", `--project=${project}*`],
    node: "electron",
    report: {
      variable: "VITEST_JSON_OUTPUT_FILE",
      counts: (report) => ({ passed: report.numPassedTests, failed: report.numFailedTests }),
    },
  };
}

/**
 * @param {string} config
 * @returns {Step}
 */
function playwright(config) {
  return {
    command: [fromRoot("node_modules/@playwright/test/cli.js"), "test", `--config=${fromRoot(config)}`],
    needsDisplay: true,
    report: {
      variable: "PLAYWRIGHT_JSON_OUTPUT_FILE",
      counts: ({ stats }) => ({ passed: stats.expected, failed: stats.unexpected + stats.flaky }),
    },
  };
}

/** @type {Record<string, Step>} */
export const steps = {
  lint: { command: [fromRoot("node_modules/@biomejs/biome/bin/biome"), "check", "--error-on-warnings"] },
  types: { command: [fromRoot("node_modules/typescript/bin/tsc"), "--build"] },
  knip: { command: [fromRoot("node_modules/knip/bin/knip.js")] },
  build: { command: [fromRoot("scripts/build.js"), ...Object.keys(targets)] },
  unit: vitest("unit"),
  conformance: vitest("conformance"),
  interop: { ...vitest("interop"), isExtra: true, prepare: prepareInterop },
  "interop-window": {
    ...playwright("e2e/interop/playwright.config.ts"),
    isExtra: true,
    prepare: prepareInterop,
  },
  faults: { ...vitest("unit"), isExtra: true, prepare: () => ({ FOYER_FAULTS: "full" }) },
  e2e: playwright("playwright.config.ts"),
  install: { ...playwright("e2e/install/playwright.config.ts"), isExtra: true },
};
