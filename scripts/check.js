// Usage: check.js [REVISION]. The inner loop: lint, types, and the unit tests beside what differs from the revision.
import { spawnSync } from "node:child_process";
import { changedTests } from "./changed-tests.js";
import { fromRoot } from "./paths.js";
import { runScript } from "./terminal.js";

await runScript(() => {
  const tests = changedTests(process.argv[2]);
  if (tests.length === 0) console.log("No unit test sits beside a change, so none is run.");
  const steps = tests.length > 0 ? "lint,types,build,unit" : "lint,types";
  const { status } = spawnSync(process.execPath, [fromRoot("scripts/test.js"), steps, ...tests], { stdio: "inherit" });
  process.exitCode = status ?? 1;
});
