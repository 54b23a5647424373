// Times the search of a project's folder through the core, as the `@` picker asks for it.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { createHost } from "../support/core.ts";
import { median, report } from "./report.ts";

const [PACKAGES, DIRECTORIES, FILES] = [100, 100, 10];
const WORDS = "orders checkout invoice schema report customer payment refund archive metrics draft review".split(" ");
const QUERIES = ["", "e", "report", "99999", "chkinv", "payment/refund", "pkg-42 schema", "zzzz", "a e r o t s n i"];
const BUDGET_MS = 100;
/** After this long the index looks at the disk again. */
const PAUSE_MS = 3_100;

const scratch = mkdtempSync(join(tmpdir(), "foyer-files-"));
const [home, folder] = [join(scratch, "home"), join(scratch, "shop")];
const word = (index: number): string | undefined => WORDS[index % WORDS.length];

function makeRepository(): void {
  let count = 0;
  for (let pkg = 0; pkg < PACKAGES; pkg++) {
    for (let index = 0; index < DIRECTORIES; index++) {
      const directory = join(folder, `packages/pkg-${pkg}/src/${word(index)}/${word(index + pkg)}-${index}`);
      mkdirSync(directory, { recursive: true });
      for (let file = 0; file < FILES; file++)
        writeFileSync(join(directory, `${word(file)}-${word(index)}-${count++}.ts`), "");
    }
    writeFileSync(join(folder, `packages/pkg-${pkg}/.gitignore`), "dist/\n*.generated.ts\n/coverage\n");
  }
  const patterns = Array.from({ length: 50 }, (_, index) => [`*.ext${index}`, `cache-${index}/`]);
  writeFileSync(join(folder, ".gitignore"), patterns.flat().join("\n"));
  execFileSync("git", ["init", "-q", folder]);
}

makeRepository();
mkdirSync(home);
writeFileSync(join(home, "projects.json"), JSON.stringify({ projects: { shop: { servers: [], folder } } }));
const host = createHost({ home, frontEnd: "command", openLink: async () => {} });

async function search(query: string): Promise<{ ms: number; total: number }> {
  const start = performance.now();
  const { total, problem } = await host.api.projects.findFiles("shop", query);
  if (problem) throw new Error(problem);
  return { ms: performance.now() - start, total };
}

async function medianOf(runs: number, query: string, before?: (run: number) => Promise<void>): Promise<number> {
  const times = [];
  for (let run = 0; run < runs; run++) {
    await before?.(run);
    times.push((await search(query)).ms);
  }
  return Math.round(median(times));
}

try {
  await sleep(2_500);
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  const first = await search("");
  report(`First search, which lists ${first.total} files`, `${Math.round(first.ms)} ms`);
  for (const query of QUERIES) {
    const ms = await medianOf(9, query);
    report(`"${query}"`, `${ms} ms`, { text: `under ${BUDGET_MS} ms`, holds: ms < BUDGET_MS });
  }
  report("After a pause, with nothing changed", `${await medianOf(5, "report", () => sleep(PAUSE_MS))} ms`);
  const addFile = async (run: number): Promise<void> => {
    writeFileSync(join(folder, `packages/fresh-${run}.md`), "");
    await sleep(PAUSE_MS);
  };
  report("After a pause, with a new file", `${await medianOf(5, "fresh-", addFile)} ms`);
  const { total } = await search("packages/fresh- .md");
  report("New files found", `${total}`, { text: "all 5", holds: total === 5 });
  const stall = Math.round(delay.max / 1e6);
  report("Longest stall of the main thread", `${stall} ms`, { text: "under 50 ms", holds: stall < 50 });
} finally {
  await host.close();
  rmSync(scratch, { recursive: true });
}
