// How long a ruling takes among the most rules that a file may hold, and an outside edit that narrows half of them.

import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { decide } from "../../electron/core/policy/decide.ts";
import { locate } from "../../electron/core/trust/locate.ts";
import type { Rule } from "../../shared/trust.ts";
import { createHost, type Host } from "../support/core.ts";
import { median, report } from "./report.ts";

const COUNT = 5_000;
const RULINGS = Number(process.env.RUNS ?? 21);

/** In the thread's own CPU time, system calls included, so that other work on the machine counts for little. */
function timed(work: () => unknown): number {
  const start = process.threadCpuUsage();
  work();
  const { user, system } = process.threadCpuUsage(start);
  return (user + system) / 1_000;
}

const root = realpathSync(mkdtempSync(join(tmpdir(), "foyer-bench-")));
const project = (index: number, ...rest: string[]): string => join(root, "projects", `project-${index}`, ...rest);
for (let index = 0; index < COUNT; index++) mkdirSync(project(index, "src", "lib"), { recursive: true });

function write(home: string, rules: Rule[]): void {
  writeFileSync(join(home, "rules.json"), JSON.stringify({ rules }, null, 2));
}

function open(rules: Rule[]): Host {
  const home = mkdtempSync(join(root, "home-"));
  write(home, rules);
  return createHost({ home, frontEnd: "command", openLink: async () => {} });
}

/** Each gives a rule, as it is first written and as it is narrowed. All are on one server. */
const SHAPES: Record<string, (index: number, isNarrow: boolean) => Pick<Rule, "tool" | "when">> = {
  equals: (index, isNarrow) => ({
    tool: "write",
    when: { repo: isNarrow ? { equals: `repo-${index}` } : { oneOf: [`repo-${index}`, index] } },
  }),
  host: (index, isNarrow) => ({
    tool: "write",
    when: { url: { host: `${isNarrow ? "api" : "*"}.site-${index}.test` } },
  }),
  wildcards: (index, isNarrow) => ({ tool: `*_group${index}_${isNarrow ? "read" : ""}*` }),
  "under, in one parent": (index, isNarrow) => ({
    tool: "write",
    when: { path: { under: isNarrow ? project(index, "src") : project(index) } },
  }),
  "under, each in its own parent": (index, isNarrow) => ({
    tool: "write",
    when: { path: { under: isNarrow ? project(index, "src", "lib") : project(index, "src") } },
  }),
};

// No rule matches it, so each must be tried.
const values = { repo: "other", url: "https://other.test/a", path: join(root, "other", "file.txt") };
const quiet = {
  call: { server: "box", tool: "write", arguments: values, sources: [] },
  locate,
  rulesProblem: null,
  hasChatGrant: false,
  isConfirmedRead: false,
  project: null,
  carried: new Map(),
  production: [],
  chatFlows: [],
  allowed: [],
  changed: null,
  repeatsUnknownOutcome: false,
  repeatsOtherBranch: false,
};

for (const [name, shape] of Object.entries(SHAPES)) {
  if (!name.match(process.env.ONLY ?? "")) continue;
  const rulesOf = (action: Rule["action"], narrowed = 0): Rule[] =>
    Array.from({ length: COUNT }, (_, index) => ({ action, server: "box", ...shape(index, index < narrowed) }));

  for (const action of ["allow", "deny"] as const) {
    const host = open(rulesOf(action));
    const situation = { ...quiet, ...host.files.rules.value };
    const times = Array.from({ length: RULINGS }, () => timed(() => decide(situation)));
    if (situation.rules.length !== COUNT || decide(situation).reason !== "No rule allows this call.")
      throw new Error("The rules were not read, or one matched.");
    await host.close();
    const figure = `${median(times).toFixed(1)} ms, the first ${times[0]?.toFixed(0)} ms`;
    report(`A ruling among ${COUNT} ${action} rules: ${name}`, figure, {
      text: "under 10 ms",
      holds: median(times) < 10,
    });
  }

  const host = open(rulesOf("allow"));
  // Shuffled, so that no rule is near the one that it replaces.
  const narrowed = rulesOf("allow", COUNT / 2);
  write(
    host.home,
    narrowed.map((rule, index) => narrowed[(index * 1_237) % COUNT] ?? rule),
  );
  const time = timed(() => host.config.catchUp());
  if (host.trust.changes().length > 0) throw new Error("The narrower rules were held.");
  await host.close();
  report(`Narrowing ${COUNT / 2} of them: ${name}`, `${time.toFixed(0)} ms`, {
    text: "under 1 s",
    holds: time < 1_000,
  });
}
rmSync(root, { recursive: true });
