import { revealHidden } from "../../shared/hidden-characters.ts";
import { describeChange, describeWarning } from "../../shared/rule-text.ts";
import { saveCodeCache } from "../code-cache.ts";
import type { Api } from "../core/api/api.ts";
import { type ConfigName, openHome, recordUncaught } from "../core/api/api.ts";
import { foyerHome } from "../core/api/startup.ts";
import { answerQuestions } from "./answer-questions.ts";
import { tell } from "./output.ts";

const SIGNAL_EXIT_CODES = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };
const MOST_WARNINGS = 5;

async function openLink(url: string): Promise<void> {
  tell(`Opening your browser. If it does not open, go to:\n${url}`);
  const { default: open } = await import("open");
  // The browser must not inherit what makes Electron act as Node.
  const { BROWSER } = process.env;
  delete process.env.ELECTRON_RUN_AS_NODE;
  (await open(url, BROWSER ? { app: { name: BROWSER } } : {})).on("error", () => {});
}

/** Says which deny and ask rules may stop nothing, now and as servers list their tools. Returns what ends that. */
function warnOfRules({ trust, events }: Api, project?: string | null): () => void {
  const told = new Set<string>();
  const warn = (): void => {
    for (const warning of trust.warnings().filter(({ action }) => action === "deny" || action === "ask")) {
      if (warning.project && warning.project !== project) continue;
      const line = describeWarning(warning);
      if (told.has(line) || told.size > MOST_WARNINGS) continue;
      tell(told.size < MOST_WARNINGS ? line : "`foyer trust --check` lists more rules to check.");
      told.add(line);
    }
  };
  warn();
  return events.subscribe(({ type }) => type === "trust" && warn());
}

export interface HomeOptions {
  /** The files that the command cannot do without. */
  needs: ConfigName[];
  /** The project that it works in, if any. It then needs projects.json too. */
  project?(api: Api): string | null | undefined;
  allowed?: string[];
  /** The command itself says what is held. */
  showsChanges?: true;
}

/** Runs a command's body, sets the exit code that it returns, and leaves no server behind however it ends. */
export async function withHome(
  { needs, project: projectOf, allowed, showsChanges }: HomeOptions,
  body: (api: Api) => Promise<number> | number,
): Promise<void> {
  const api = openHome({ home: foyerHome(), frontEnd: "command", allowed, openLink });
  recordUncaught(api.home.log);
  answerQuestions(api);
  const interrupted = Promise.withResolvers<number>();
  for (const [signal, code] of Object.entries(SIGNAL_EXIT_CODES)) process.on(signal, () => interrupted.resolve(code));
  // The launcher was killed.
  process.on("disconnect", () => interrupted.resolve(SIGNAL_EXIT_CODES.SIGHUP));
  let stopWarning: (() => void) | undefined;
  try {
    for (const file of needs) api.home.requireFile(file);
    for (const { name, line, message } of needs.includes("servers") ? api.servers.overview().entryProblems : [])
      tell(revealHidden(`servers.json, line ${line}: "${name}" is not used. ${message}`));
    const project = projectOf?.(api);
    if (project) api.home.requireFile("projects");
    const held = needs.length > 0 && !showsChanges ? api.trust.heldEdits() : [];
    for (const change of held) tell(`${describeChange(change)}. That waits for \`foyer trust\`.`);
    if (needs.includes("rules") && !showsChanges) stopWarning = warnOfRules(api, project);
    process.exitCode = await Promise.race([body(api), interrupted.promise]);
  } finally {
    stopWarning?.();
    await api.close();
    saveCodeCache();
  }
}
