import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { json, text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { fromRoot, root } from "../../scripts/paths.js";
import { messageOf } from "../../shared/errors.ts";
import { scratchHome } from "../support/host.ts";
import { NO_KEYCHAIN } from "../support/keychain.ts";
import { QUICK_START } from "../support/quick-start.ts";
import { play } from "./scenario.ts";

const SUITE = fromRoot("node_modules/@modelcontextprotocol/conformance");
const LIMIT_MS = 600_000;

vi.stubEnv("DBUS_SESSION_BUS_ADDRESS", NO_KEYCHAIN.DBUS_SESSION_BUS_ADDRESS);

function requiredScenarios(revision: string): string[] {
  const [, section] =
    /^client:\n((?:(?: .*|#.*|)\n)*)/m.exec(readFileSync(join(SUITE, `requirements/${revision}.yaml`), "utf8")) ?? [];
  return Array.from(section.matchAll(/^ +- (\S+)/gm), ([, name]) => name);
}

/**
 * Plays the scenarios that client.ts hands over, and gives its port. The suite starts every client at once, and some
 * scenarios time theirs. So they take turns, once `count` have started.
 */
async function startPlayer(count: number): Promise<number> {
  const allStarted = Promise.withResolvers<void>();
  let queue: Promise<unknown> = allStarted.promise;
  let started = 0;
  const server = createServer({ allowHalfOpen: true }, async (socket) => {
    const scenario = await json(socket.iterator({ destroyOnReturn: false }));
    queue = queue
      .then(() => play(scenario))
      .then(
        () => socket.end("{}"),
        (error) => socket.end(JSON.stringify({ failure: messageOf(error) })),
      );
    if (++started === count) allStarted.resolve();
  });
  onTestFinished(() => void server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

/** Runs the suite, and reads each scenario's own record: a client that crashes early still gets some ticks. */
async function run(count: number, ...selection: string[]) {
  const { path } = scratchHome();
  const client = `"${process.execPath}" --no-warnings e2e/conformance/client.ts`;
  const args = ["client", "--command", client, "--timeout", String(LIMIT_MS), "--output-dir", path, ...selection];
  const suite = spawn(
    process.execPath,
    ["--no-warnings", "--import=./e2e/conformance/confine.ts", join(SUITE, "dist/index.js"), ...args],
    {
      cwd: root,
      env: { ELECTRON_RUN_AS_NODE: "1", CONFORMANCE_PORT: String(await startPlayer(count)), ...QUICK_START },
    },
  );
  const [output, errors, [code]] = await Promise.all([text(suite.stdout), text(suite.stderr), once(suite, "close")]);
  const records = readdirSync(path, { recursive: true, encoding: "utf8" }).filter((file) =>
    file.endsWith("checks.json"),
  );
  const faultsIn = (scenario: string): string[] => {
    const record = records.find((file) => file.replace(/-\d{4}-\d\d-\d\dT.*/, "") === scenario);
    const checks: { id: string; status: string }[] = record ? JSON.parse(readFileSync(join(path, record), "utf8")) : [];
    const faults = checks
      .filter(({ status }) => status === "FAILURE" || status === "WARNING")
      .map(({ id }) => `${scenario}: ${id}`);
    return checks.some(({ status }) => status === "SUCCESS") ? faults : [`${scenario}: no check passed`, ...faults];
  };
  return {
    code,
    faultsIn,
    report: `${errors.replace(/^(Starting|Executing|With context|Results saved).*\n/gm, "")}${output}`,
  };
}

test.each([
  ["2025-11-25", 18],
  ["2026-07-28", 32],
])(
  "every client scenario that %s requires passes, %i in all",
  async (revision, count) => {
    const required = requiredScenarios(revision);
    expect(required).toHaveLength(count);
    const { code, faultsIn, report } = await run(count, "--requirements", revision);
    expect(required.flatMap(faultsIn), report).toEqual([]);
    expect(code, report).toBe(0);
  },
  LIMIT_MS,
);

test.each(["auth/client-credentials-basic", "auth/client-credentials-jwt"])("%s passes", async (scenario) => {
  const { code, faultsIn, report } = await run(1, "--scenario", scenario);
  expect([code, faultsIn(scenario)], report).toEqual([0, []]);
});
