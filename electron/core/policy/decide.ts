import type { Decider } from "../../../shared/call.ts";
import type { JsonObject } from "../../../shared/json.ts";
import { describeRule, describeSources } from "../../../shared/rule-text.ts";
import type { Flow, Rules } from "../../../shared/trust.ts";
import { type Locate, ruleFit } from "./conditions.ts";
import { matchesWildcard } from "./wildcard.ts";

export interface Situation extends Rules {
  call: { server: string; tool: string; arguments: JsonObject; sources: string[] };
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

/** What the deny and ask rules say of a call, if anything. */
export function restriction({ rules, call, locate }: Pick<Situation, "rules" | "call" | "locate">): Ruling | undefined {
  const matches = rules
    .filter(({ action }) => action !== "allow")
    .map((rule) => ({ rule, fit: ruleFit(rule, call, locate) }))
    .filter(({ fit }) => fit !== "no");
  const denial = matches.find(({ rule, fit }) => rule.action === "deny" && fit !== "nearly");
  const { rule, fit } = denial ?? matches[0] ?? {};
  if (!rule) return undefined;
  const doubt = fit === "doubtful" ? " An argument could not be checked against it, so it applies." : "";
  const named = `the rule: ${describeRule(rule)}.${doubt}`;
  if (denial) return { action: "deny", decidedBy: "rule", reason: `Denied by ${named}` };
  return { action: "ask", reason: `This call ${fit === "nearly" ? "nearly " : ""}matches ${named}` };
}

function allowance({ rules, call, locate, hasChatGrant, allowed }: Situation): Ruling | undefined {
  const rule = rules.find((it) => it.action === "allow" && ruleFit(it, call, locate) === "yes");
  if (rule) return { action: "allow", decidedBy: "rule", reason: `Allowed by the rule: ${describeRule(rule)}.` };
  if (hasChatGrant) return { action: "allow", decidedBy: "chat_grant", reason: "You allowed this tool for this chat." };
  const pattern = allowed.find(
    (it) =>
      it === `${call.server}/${call.tool}` || ruleFit({ action: "allow", ...splitPattern(it) }, call, locate) === "yes",
  );
  return pattern ? { action: "allow", decidedBy: "allow_flag", reason: `Allowed by --allow ${pattern}.` } : undefined;
}

/** The sources that the chat had read from, and that the call's server may not receive unasked. */
export function ungrantedSources({ call, flows, chatFlows, allowed }: Situation): string[] {
  const isNamed = (name: string): boolean => allowed.some((it) => matchesWildcard(splitPattern(it).server, name));
  const isGranted = (source: string): boolean =>
    flows.some(({ from, to }) => matchesWildcard(from, source) && matchesWildcard(to, call.server)) ||
    chatFlows.some(({ from, to }) => from === source && to === call.server) ||
    (isNamed(source) && isNamed(call.server));
  return call.sources.filter((source) => source !== call.server && !isGranted(source));
}

export function decide(situation: Situation): Ruling {
  const { rulesProblem, changed, repeatsUnknownOutcome, call } = situation;
  const ask = (reason: string): Ruling => ({ action: "ask", reason });
  const restricted = restriction(situation);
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
  const allowed = allowance(situation);
  if (!allowed) return ask("No rule allows this call.");
  const sources = ungrantedSources(situation);
  if (sources.length === 0) return allowed;
  return ask(
    `The tool is allowed, but ${call.server} may not yet receive what this chat has read from ${describeSources(sources)}.`,
  );
}
