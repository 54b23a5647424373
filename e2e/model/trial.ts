import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fromRoot } from "../../scripts/paths.js";
import type { JsonObject } from "../../shared/json.ts";
import type { ModelCheck } from "../../shared/model-check.ts";
import type { Question } from "./questions.ts";

const MAX_APPROVALS = 4;
/** Only so that a hang ends. */
const COMMAND_LIMIT_MS = 10 * 60_000;
const WAITING_EXIT_CODE = 3;

interface Run {
  status: string;
  text: string;
  error: unknown;
  calls: { id: string; server: string; tool: string; arguments: JsonObject; status: string }[];
}

export interface Outcome {
  /** The expected tool was called, waited for approval, and succeeded. */
  choseTool: boolean;
  /** Null for a pass. */
  failure: string | null;
  run: Run;
}

function createHome(settings: JsonObject, servers = ["tracker", "orders", "logs"]): string {
  const home = mkdtempSync(join(tmpdir(), "foyer-model-"));
  const env = { ELECTRON_RUN_AS_NODE: "1", SAMPLE_DATA: join(home, "samples") };
  const entries = servers.map((name) => [
    name,
    { command: process.execPath, args: [fromRoot(`dist/samples/${name}.js`)], env, startTimeoutSeconds: 300 },
  ]);
  writeFileSync(join(home, "servers.json"), JSON.stringify({ mcpServers: Object.fromEntries(entries) }));
  writeFileSync(join(home, "settings.json"), JSON.stringify(settings));
  return home;
}

/** Runs the built command line with no terminal, so that a call is left waiting. */
function foyer<T = Run>(home: string, ...args: string[]): Promise<{ exitCode: number | null; run: T }> {
  const preload = ["--import", new URL("fixed-inputs.ts", import.meta.url).href];
  const options = { env: { ...process.env, FOYER_HOME: home }, timeout: COMMAND_LIMIT_MS };
  return new Promise((resolve, reject) => {
    const command = [...preload, fromRoot("dist/electron/cli.cjs"), ...args, "--json"];
    const child = execFile(process.execPath, command, options, (_error, stdout, stderr) => {
      try {
        resolve({ exitCode: child.exitCode, run: JSON.parse(stdout) });
      } catch {
        reject(
          new Error(`\`foyer ${args[0]}\` ended with ${child.signalCode ?? child.exitCode} and no run: ${stderr}`),
        );
      }
    });
    child.stdin?.end();
  });
}

/** `foyer models --check`, on the settings' default model. */
export async function check(settings: JsonObject): Promise<ModelCheck> {
  const home = createHome(settings, []);
  try {
    return (await foyer<ModelCheck>(home, "models", "--check")).run;
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

/** Asks in a new home with the sample servers, and approves each call that waits. */
export async function ask({ prompt, tool, facts, servers }: Question, settings: JsonObject): Promise<Outcome> {
  const home = createHome(settings, servers);
  try {
    const approved: string[] = [];
    let { exitCode, run } = await foyer(home, "run", prompt);
    while (exitCode === WAITING_EXIT_CODE && approved.length < MAX_APPROVALS) {
      const waiting = run.calls.find(({ status }) => status === "awaiting_approval");
      if (!waiting) break;
      approved.push(waiting.id);
      ({ exitCode, run } = await foyer(home, "approve", waiting.id));
    }
    const succeeded = run.calls.filter(({ status }) => status === "succeeded");
    if (succeeded.some(({ id }) => !approved.includes(id))) throw new Error("A call ran without its approval.");

    const choseTool = succeeded.some((call) => `${call.server}/${call.tool}` === tool);
    const outcome = (failure: string | null): Outcome => ({ choseTool, failure, run });
    if (exitCode !== 0) return outcome(`it ended as ${run.status}: ${JSON.stringify(run.error ?? null)}`);
    if (!choseTool) return outcome(`no call to ${tool} succeeded`);
    const missing = facts.find((fact) => !fact.test(run.text));
    return outcome(missing ? `the answer lacks ${missing}` : null);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
