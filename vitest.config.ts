import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { OPTIMISE_LATE, QUICK_START } from "./e2e/support/quick-start.ts";

const reportFile = process.env.VITEST_JSON_OUTPUT_FILE;
// D-Bus reads its address once in a process, so a file that needs a real keychain cannot follow another.
const KEYCHAIN = "electron/core/secrets/keychain.test.ts";

function project(name: string, test: object): { extends: true; test: object } {
  return { extends: true, test: { name, ...test } };
}

export default defineConfig({
  test: {
    projects: [
      project("unit", {
        include: ["**/*.test.{ts,tsx}"],
        exclude: [
          "**/node_modules/**",
          "dist/**",
          "release/**",
          "renderer/**",
          "e2e/{conformance,interop}/**",
          KEYCHAIN,
        ],
        // The core keeps its state in a host, so files can share a process, and it is loaded only once in each.
        isolate: false,
        env: QUICK_START,
        setupFiles: ["e2e/support/tidy.ts"],
      }),
      project("unit-page", {
        include: ["renderer/**/*.test.{ts,tsx}"],
        isolate: false,
        setupFiles: ["e2e/support/tidy.ts", "e2e/support/fresh-modules.ts"],
      }),
      project("unit-keychain", { include: [KEYCHAIN] }),
      project("conformance", { include: ["e2e/conformance/*.test.ts"] }),
      // A first run downloads each server.
      project("interop", { include: ["e2e/interop/*.test.ts"], testTimeout: 480_000 }),
    ],
    // Much of a test is waiting, so even two cores have room for more than the default.
    maxWorkers: Math.max(4, availableParallelism() - 1),
    // Tests start real processes, which is slow on a small or busy machine.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000 } },
    execArgv: ["--disable-warning=ExperimentalWarning", ...OPTIMISE_LATE],
    reporters: reportFile ? ["default", ["json", { outputFile: reportFile }]] : ["default"],
  },
});
