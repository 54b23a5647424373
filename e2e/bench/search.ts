// Usage: search.ts FOLDER. Scores and times the search for tools on a catalogue and its tasks.
import { sum } from "../../electron/core/context/tokens.ts";
import { Toolbox } from "../../electron/core/context/toolbox.ts";
import { readCatalogue, readTasks } from "./corpus.ts";
import { median, report, timed } from "./report.ts";

const POOLED = 5;
const RUNS = 5;

const folder = process.argv[2] ?? "";
const [tools, tasks] = [readCatalogue(folder), readTasks(folder)];
const queries = tasks.flatMap(({ searches }) => searches);

const toolbox = Toolbox.of(tools);
const scores = tasks.map(({ searches, tools: needed }) => {
  const found = searches
    .flatMap((query) => toolbox.search(query).slice(0, POOLED))
    .map(({ definition }) => definition.name);
  return needed.filter((name) => found.includes(name)).length / needed.length;
});
const score = sum(scores) / scores.length;
report(`Search score over ${tasks.length} tasks`, score.toFixed(3), { text: "0.62 or more", holds: score >= 0.62 });

for (const [copies, budgetMs] of [
  [1, 10],
  [10, 50],
] as const) {
  const many = Array.from({ length: copies }, (_, copy) =>
    tools.map((it) => ({ ...it, server: `${it.server}-${copy}` })),
  ).flat();
  const indexing = timed(() => Toolbox.of(many).search("x"));
  const times = queries.map((query) =>
    median(Array.from({ length: RUNS }, () => timed(() => Toolbox.of(many).search(query)))),
  );
  const slowest = Math.max(...times);
  const figure = `median ${median(times).toFixed(2)} ms, slowest ${slowest.toFixed(2)} ms, after ${indexing.toFixed(0)} ms to index once`;
  report(`A query over ${many.length} tools`, figure, { text: `under ${budgetMs} ms`, holds: slowest < budgetMs });
}
