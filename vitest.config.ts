import { defineConfig } from "vitest/config";

const reportFile = process.env.VITEST_JSON_OUTPUT_FILE;

export default defineConfig({
  test: {
    include: ["**/*.test.{ts,tsx}"],
    exclude: ["**/node_modules/**", "dist/**", "release/**"],
    // Tests start real processes, which is slow on a small or busy machine.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000 } },
    execArgv: ["--disable-warning=ExperimentalWarning"],
    reporters: reportFile ? ["default", ["json", { outputFile: reportFile }]] : ["default"],
  },
});
