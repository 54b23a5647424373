import { type Command, Option } from "commander";
import type { AuditEntry } from "../../shared/call.ts";
import { type ChatGrant, describeFlowDecision, describeGranted, describeOrigin } from "../../shared/grants.ts";
import { revealHidden } from "../../shared/hidden-characters.ts";
import { describeChange, describeWarning } from "../../shared/rule-text.ts";
import type { Api } from "../core/api/api.ts";
import { confirm, hasTerminal, showChange } from "./ask.ts";
import { collect, EXIT, type JsonOption, report, tell } from "./output.ts";
import { withHome } from "./with-home.ts";

async function reviewChanges({ servers, trust, chats }: Api, options: JsonOption & { yes?: boolean }): Promise<number> {
  await servers.connectAll();
  const outcomes = [];
  const released = new Set<string>();
  for (const change of trust.changes()) {
    showChange(change);
    const accepted = Boolean(options.yes) || (hasTerminal() && (await confirm("Accept it?")));
    for (const chatId of accepted ? trust.accept([change.id]) : []) released.add(chatId);
    outcomes.push({ ...change, accepted });
  }
  // These turns now run in this process, and leaving would cut them off.
  for (const chatId of released) {
    await chats.paused(chatId);
    tell(`The calls that waited in the chat ${chatId} went on (${chats.get(chatId).status.replace("_", " ")}).`);
  }
  const lines = outcomes.map((it) => `${it.accepted ? "Accepted" : "Still held"}: ${describeChange(it)}.`);
  report(options, outcomes, () => (lines.length > 0 ? lines : ["Nothing waits to be accepted."]));
  for (const warning of trust.warnings()) tell(describeWarning(warning));
  if (outcomes.every(({ accepted }) => accepted)) return EXIT.done;
  if (!hasTerminal()) tell("Run this on a terminal to choose, or accept them all with --yes.");
  return EXIT.waiting;
}

async function checkRules({ servers, trust }: Api, options: JsonOption): Promise<number> {
  for (const { name, state } of await servers.connectAll())
    if (state.status !== "ready" && servers.toolsOf(name).length === 0)
      tell(`The tools of "${name}" are not known, so they were not checked.`);
  const warnings = trust.warnings();
  report(options, warnings, () => (warnings.length > 0 ? warnings.map(describeWarning) : ["No rule looks wrong."]));
  return warnings.length > 0 ? EXIT.failed : EXIT.done;
}

function auditLine({
  time,
  server,
  tool,
  status,
  decidedBy,
  durationMs,
  project,
  flows,
  ...entry
}: AuditEntry): string {
  const outcome = [status, decidedBy && `decided by ${decidedBy}`, durationMs !== null && `${durationMs} ms`];
  const context = [...(project === null ? [] : [`project ${project}`]), ...(flows ?? []).map(describeFlowDecision)];
  const line = `${time}  ${server}/${tool}  ${outcome.filter(Boolean).join(", ").replaceAll("_", " ")}  ${JSON.stringify(entry.arguments)}`;
  return context.length > 0 ? `${line}  (${revealHidden(context.join("; "))})` : line;
}

function listGrants({ grants }: Api, chatId: string, options: JsonOption & { revoke?: string[] }): number {
  if (options.revoke) grants.revoke(chatId, options.revoke);
  const { project, problem, grants: all } = grants.of(chatId);
  const line = (grant: ChatGrant): string =>
    revealHidden(
      `${grant.id}  ${describeOrigin(grant.origin, project)}: ${describeGranted(grant)}${grant.lapsed ? `  (does not apply. ${grant.lapsed})` : ""}`,
    );
  report(options, all, () => (all.length > 0 ? all.map(line) : ["Every call in this chat asks."]));
  if (problem) tell(problem);
  return EXIT.done;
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
      withHome({ needs: ["servers", "rules"], showsChanges: true }, (api) =>
        (options.check ? checkRules : reviewChanges)(api, options),
      ),
    );

  program
    .command("grants")
    .description("list all that a chat may do unasked, and where each line comes from")
    .argument("<chat>")
    .option("--revoke <id>", "revoke that line first, for every chat that it covers; can be repeated", collect)
    .action((chatId: string, options: JsonOption & { revoke?: string[] }) =>
      withHome({ needs: ["servers"] }, (api) => listGrants(api, chatId, options)),
    );

  program
    .command("audit")
    .description("list every tool call and who or what decided it, the oldest first")
    .option("--search <words>", "only calls that hold each of these words")
    .action((options: JsonOption & { search?: string }) =>
      withHome({ needs: [] }, ({ calls }) => {
        const entries = calls.audit({ search: options.search ?? "" }).toReversed();
        report(options, entries, () => entries.map(auditLine));
        return EXIT.done;
      }),
    );
}
