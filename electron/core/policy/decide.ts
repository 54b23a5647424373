import type { Decider } from "../../../shared/call.ts";
import { describeRule, describeSources } from "../../../shared/rule-text.ts";
import type { Flow, Rule, Rules } from "../../../shared/trust.ts";
import { matchesWildcard, wildcard } from "../base/wildcard.ts";
import { type Fit, fitOf, type RuledCall } from "./conditions.ts";
import type { Locate } from "./folders.ts";
import { memoize } from "./memo.ts";

export interface Situation extends Rules {
  call: RuledCall & { sources: string[] };
  locate: Locate;
  /** Why rules.json cannot be read. Its last accepted deny rules still hold. */
  rulesProblem: string | null;
  /** The person chose "Allow for this chat" for the tool as it is now defined. */
  hasChatGrant: boolean;
  /** Flows that were granted for this chat alone. */
  chatFlows: Flow[];
  /** The running command's `--allow` patterns. */
  allowed: string[];
  /** What differs from what the person accepted. */
  changed: "tool" | "instructions" | null;
  /** The same call was sent before in this chat, and no one saw how it ended. */
  repeatsUnknownOutcome: boolean;
  /** The same call was sent on another branch of this chat, of which the model knows nothing. */
  repeatsOtherBranch: boolean;
}

export type Ruling =
  { action: "allow" | "deny"; decidedBy: Decider; reason: string } | { action: "ask"; reason: string };

const CHANGED = {
  tool: "This tool is new or has changed since you accepted its server's tools.",
  instructions: "This server's instructions have changed since you accepted them.",
};

/** The last slash divides, since a server's name may hold one. */
function splitPattern(pattern: string): { server: string; tool: string } {
  const slash = pattern.lastIndexOf("/");
  return slash < 0
    ? { server: pattern, tool: "*" }
    : { server: pattern.slice(0, slash), tool: pattern.slice(slash + 1) };
}

function fitsPattern(pattern: string, call: RuledCall): boolean {
  const { server, tool } = splitPattern(pattern);
  return matchesWildcard(server, call.server) && matchesWildcard(tool, call.tool);
}

/** What the deny and ask rules say of a call, if anything. */
export function restriction({ rules, call, locate }: Pick<Situation, "rules" | "call" | "locate">): Ruling | undefined {
  return restrictionBy(rules, fitOf(call, locate));
}

function restrictionBy(rules: Rule[], fitOfRule: (rule: Rule) => Fit): Ruling | undefined {
  const matches: { rule: Rule; fit: Fit }[] = [];
  for (const rule of rules) {
    const fit = rule.action === "allow" ? "no" : fitOfRule(rule);
    if (fit !== "no") matches.push({ rule, fit });
  }
  const denial = matches.find(({ rule, fit }) => rule.action === "deny" && fit !== "nearly");
  const { rule, fit } = denial ?? matches[0] ?? {};
  if (!rule) return undefined;
  const doubt = fit === "doubtful" ? " An argument could not be checked against it, so it applies." : "";
  const named = `the rule: ${describeRule(rule)}.${doubt}`;
  if (denial) return { action: "deny", decidedBy: "rule", reason: `Denied by ${named}` };
  return { action: "ask", reason: `This call ${fit === "nearly" ? "nearly " : ""}matches ${named}` };
}

function allowance({ rules, call, hasChatGrant, allowed }: Situation, fit: (rule: Rule) => Fit): Ruling | undefined {
  const rule = rules.find((it) => it.action === "allow" && fit(it) === "yes");
  if (rule) return { action: "allow", decidedBy: "rule", reason: `Allowed by the rule: ${describeRule(rule)}.` };
  if (hasChatGrant) return { action: "allow", decidedBy: "chat_grant", reason: "You allowed this tool for this chat." };
  const pattern = allowed.find((it) => it === `${call.server}/${call.tool}` || fitsPattern(it, call));
  return pattern ? { action: "allow", decidedBy: "allow_flag", reason: `Allowed by --allow ${pattern}.` } : undefined;
}

/** `--allow` opens flows among the servers that it names. Where a wildcard names one, only into the tools that it allows. */
function opensFlow(allowed: string[], source: string, call: RuledCall): boolean {
  const servers = allowed.map((it) => splitPattern(it).server);
  if (servers.includes(source) && servers.includes(call.server)) return true;
  return servers.some((it) => matchesWildcard(it, source)) && allowed.some((it) => fitsPattern(it, call));
}

const flowTests = memoize<Flow[], Record<keyof Flow, (name: string) => boolean>[]>(
  (flows) => flows.map(({ from, to }) => ({ from: wildcard(from), to: wildcard(to) })),
  new WeakMap(),
);

/** The sources that the chat had read from, and that the call's server may not receive unasked. */
export function ungrantedSources({ call, flows, chatFlows, allowed }: Situation): string[] {
  const inward = flowTests(flows).filter(({ to }) => to(call.server));
  const isGranted = (source: string): boolean =>
    inward.some(({ from }) => from(source)) ||
    chatFlows.some(({ from, to }) => from === source && to === call.server) ||
    opensFlow(allowed, source, call);
  return call.sources.filter((source) => source !== call.server && !isGranted(source));
}

export function decide(situation: Situation): Ruling {
  const { rulesProblem, changed, repeatsUnknownOutcome, call } = situation;
  const ask = (reason: string): Ruling => ({ action: "ask", reason });
  const fit = fitOf(call, situation.locate);
  const restricted = restrictionBy(situation.rules, fit);
  if (restricted?.action === "deny") return restricted;
  if (repeatsUnknownOutcome)
    return ask("The same call was sent before and its outcome is unknown. Running it again may repeat its effect.");
  if (situation.repeatsOtherBranch)
    return ask(
      "The same call was already sent on another branch of this chat. Running it again may repeat its effect.",
    );
  if (rulesProblem) return ask(`Nothing runs unasked while the rules cannot be read. ${rulesProblem}`);
  if (restricted) return restricted;
  if (changed) return ask(CHANGED[changed]);
  const allowed = allowance(situation, fit);
  if (!allowed) return ask("No rule allows this call.");
  const sources = ungrantedSources(situation);
  if (sources.length === 0) return allowed;
  return ask(
    `The tool is allowed, but ${call.server} may not yet receive what this chat has read from ${describeSources(sources)}.`,
  );
}
