import { basename, resolve } from "node:path";
import { parseArgs } from "node:util";
import { runScript } from "../../scripts/terminal.js";
import type { JsonObject } from "../../shared/json.ts";
import { startLlamaServer } from "./llama-server.ts";
import { QUESTIONS, type Question, SHORT_QUESTION } from "./questions.ts";
import { installLlamaCpp, prepareModel } from "./setup.ts";
import { ask, type Outcome } from "./trial.ts";

const CONTEXT_WINDOW = 8_192;

interface Tally {
  summary: string;
  isPassed: boolean;
}

function report({ prompt }: Question, { failure, run }: Outcome): void {
  console.log(`${failure ? "MISS" : "ok  "} ${prompt}${failure ? ` (${failure})` : ""}`);
  for (const { server, tool, status, arguments: input } of run.calls)
    console.log(`       ${server}/${tool} ${JSON.stringify(input)}: ${status}`);
  console.log(`       ${JSON.stringify((run.text ?? "").slice(0, 300))}`);
}

/** Only the short question can fail the test. The others are a measurement. */
async function measure(route: string, questions: Question[], provider: JsonObject, modelId: string): Promise<Tally> {
  console.log(`\n== ${route}`);
  const settings = { model: `local/${modelId}`, providers: { local: { ...provider, contextWindow: CONTEXT_WINDOW } } };
  const outcomes: Outcome[] = [];
  for (const question of [SHORT_QUESTION, ...questions]) {
    const outcome = await ask(question, settings);
    report(question, outcome);
    outcomes.push(outcome);
  }
  const isPassed = outcomes.shift()?.failure === null;
  const share = (counts: (it: Outcome) => boolean): string => `${outcomes.filter(counts).length}/${outcomes.length}`;
  const rates = `; right tool ${share((it) => it.choseTool)}, right answer from it ${share((it) => !it.failure)}`;
  return { isPassed, summary: `${route}: short case ${isPassed ? "passed" : "FAILED"}${outcomes.length ? rates : ""}` };
}

// Without a listener a signal would skip the exit handler that ends llama-server.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

await runScript(async () => {
  const { values } = parseArgs({ options: { short: { type: "boolean" }, model: { type: "string" } } });
  const questions = values.short ? [] : QUESTIONS;
  const programs = installLlamaCpp();
  const model = values.model ? resolve(values.model) : await prepareModel(programs);

  const tallies = [await measure("builtin", questions, { type: "builtin" }, model)];
  const { baseUrl, close } = await startLlamaServer(programs, model, CONTEXT_WINDOW);
  const served = measure("llama-server", questions, { type: "openai-compatible", baseUrl }, basename(model));
  tallies.push(await served.finally(close));

  const failed = tallies.filter(({ isPassed }) => !isPassed).length;
  console.log(`\n${[basename(model), ...tallies.map(({ summary }) => summary)].join("\n")}`);
  console.log(`\n${tallies.length - failed} passed, ${failed} failed`);
  process.exitCode = failed > 0 ? 1 : 0;
});
