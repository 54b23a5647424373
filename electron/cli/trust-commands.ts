import { type Command, Option } from "commander";
import { describeChange, describeWarning } from "../../shared/rule-text.ts";
import type { AuditEntry } from "../../shared/trust.ts";
import type { Host } from "../core/host.ts";
import { confirm, hasTerminal, showChange } from "./ask.ts";
import { EXIT, type JsonOption, report, tell } from "./output.ts";
import { withHost } from "./with-host.ts";

async function reviewChanges({ servers, trust }: Host, options: JsonOption & { yes?: boolean }): Promise<number> {
  await servers.connectAll();
  const outcomes = [];
  for (const change of trust.changes()) {
    showChange(change);
    const accepted = Boolean(options.yes) || (hasTerminal() && (await confirm("Accept it?")));
    if (accepted) trust.accept([change.id]);
    outcomes.push({ ...change, accepted });
  }
  const lines = outcomes.map((it) => `${it.accepted ? "Accepted" : "Still held"}: ${describeChange(it)}.`);
  report(options, outcomes, () => (lines.length > 0 ? lines : ["Nothing waits to be accepted."]));
  for (const warning of trust.warnings()) tell(describeWarning(warning));
  if (outcomes.every(({ accepted }) => accepted)) return EXIT.done;
  if (!hasTerminal()) tell("Run this on a terminal to choose, or accept them all with --yes.");
  return EXIT.waiting;
}

async function checkRules({ servers, trust }: Host, options: JsonOption): Promise<number> {
  await servers.connectAll();
  for (const { name, status, allTools } of servers.all())
    if (status !== "ready" && allTools.length === 0)
      tell(`The tools of "${name}" are not known, so they were not checked.`);
  const warnings = trust.warnings();
  report(options, warnings, () => (warnings.length > 0 ? warnings.map(describeWarning) : ["No rule looks wrong."]));
  return warnings.length > 0 ? EXIT.failed : EXIT.done;
}

function auditLine({ time, server, tool, status, decidedBy, durationMs, ...entry }: AuditEntry): string {
  const outcome = [status, decidedBy && `decided by ${decidedBy}`, durationMs !== null && `${durationMs} ms`];
  return `${time}  ${server}/${tool}  ${outcome.filter(Boolean).join(", ").replaceAll("_", " ")}  ${JSON.stringify(entry.arguments)}`;
}

export function addTrustCommands(program: Command): void {
  program
    .command("trust")
    .description("show and accept held edits of the configuration, and changed tools")
    .option("--yes", "accept all of them without asking")
    .addOption(
      new Option("--check", "only list the rules that look wrong, such as for a misspelt tool").conflicts("yes"),
    )
    .action((options: JsonOption & { check?: boolean }) =>
      withHost({ needs: ["servers", "rules"], showsChanges: true }, (host) =>
        (options.check ? checkRules : reviewChanges)(host, options),
      ),
    );

  program
    .command("audit")
    .description("list every tool call and who or what decided it, the oldest first")
    .option("--search <words>", "only calls that hold each of these words")
    .action((options: JsonOption & { search?: string }) =>
      withHost({ needs: [] }, ({ store }) => {
        const entries = store.calls.audit({ search: options.search ?? "" }).toReversed();
        report(options, entries, () => entries.map(auditLine));
        return EXIT.done;
      }),
    );
}
