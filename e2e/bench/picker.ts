// Times the resource picker's filter. Run it on Electron's Node, whose engine is the window's.
import { searchResources } from "../../renderer/features/chat/pickers/searches.ts";
import type { Resource } from "../../shared/catalogue.ts";

const COUNT = 50_000;
const RUNS = 15;
const BUDGET_MS = 50;
const WORDS = "orders checkout invoice schema report customer payment refund archive metrics draft review".split(" ");
const QUERIES = [
  "e",
  "report",
  "49999",
  "chkinv",
  "rdrs schm",
  "file:///srv/payment",
  "zzzz",
  "eeeeeeeeeeee",
  "quarterly notes about the customer refund",
  "a e r o t s n i",
];

function resourceAt(index: number): Resource {
  const word = (place: number): string | undefined => WORDS[Math.floor(index / WORDS.length ** place) % WORDS.length];
  const name = `${word(0)}-${word(1)}-${word(2)}-${index}.md`;
  const description = `Quarterly notes about the ${word(1)} and its ${word(3)}, kept for the ${word(2)} team`;
  return { server: `server-${index % 7}`, uri: `file:///srv/${word(3)}/${word(2)}/${name}`, name, description };
}

function timed<T>(work: () => T): { result: T; ms: number } {
  const start = performance.now();
  const result = work();
  return { result, ms: performance.now() - start };
}

const resources = Array.from({ length: COUNT }, (_, index) => resourceAt(index));
const { result: search, ms: indexMs } = timed(() => searchResources(resources));
const rows = QUERIES.map((query) => {
  const runs = Array.from({ length: RUNS }, () => timed(() => search(query).length));
  const times = runs.map(({ ms }) => Number(ms.toFixed(1))).sort((a, b) => a - b);
  return { query, matches: runs[0]?.result, medianMs: times[(RUNS - 1) / 2] ?? 0, slowestMs: times.at(-1) };
});
const worst = rows.reduce((a, b) => (b.medianMs > a.medianMs ? b : a));

console.log(`${COUNT} resources on V8 ${process.versions.v8}, indexed once in ${indexMs.toFixed(1)} ms`);
console.table(rows);
console.log(`Worst query: "${worst.query}", median ${worst.medianMs} ms of a budget of ${BUDGET_MS} ms`);
if (worst.medianMs >= BUDGET_MS) process.exitCode = 1;
