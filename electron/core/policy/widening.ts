import type { Condition, Flow, Rule, Rules, Scalar } from "../../../shared/trust.ts";
import { fingerprint } from "../fingerprint.ts";
import { folderOf, isWithin, type Locate } from "./conditions.ts";
import { matchesWildcard } from "./wildcard.ts";

function valuesOf(condition: Condition): Scalar[] | undefined {
  return "equals" in condition ? [condition.equals] : "oneOf" in condition ? condition.oneOf : undefined;
}

function implies(narrow: Condition | undefined, wide: Condition, locate: Locate): boolean {
  if (!narrow) return false;
  if (fingerprint(narrow) === fingerprint(wide)) return true;
  if ("under" in narrow && "under" in wide) {
    const [inner, outer] = [locate(folderOf(narrow)), locate(folderOf(wide))];
    return inner.length === 1 && outer.length === 1 && isWithin(inner[0] ?? "", outer[0] ?? "");
  }
  if ("host" in narrow && "host" in wide)
    return matchesWildcard(wide.host, /:\d+$/.test(wide.host) ? narrow.host : narrow.host.replace(/:\d+$/, ""));
  return valuesOf(narrow)?.every((value) => valuesOf(wide)?.includes(value)) ?? false;
}

/** Whether every call that fits `narrow` fits `wide`. Only a `*` can match a `*`, so a pattern is tested as text. */
function covers(wide: Rule, narrow: Rule, locate: Locate): boolean {
  return (
    matchesWildcard(wide.server, narrow.server) &&
    matchesWildcard(wide.tool, narrow.tool) &&
    Object.entries(wide.when ?? {}).every(([name, condition]) => implies(narrow.when?.[name], condition, locate))
  );
}

/** Tells whether one of `rules` that is at least as strict, or that allows too, covers a rule. */
function coverage(rules: Rule[], locate: Locate): (rule: Rule) => boolean {
  // Nearly every rule is unchanged, and comparing each with each would be slow.
  const same = new Set(rules.map(fingerprint));
  const isPeer = (it: Rule, { action }: Rule): boolean =>
    it.action === action || (it.action === "deny" && action === "ask");
  return (rule) => same.has(fingerprint(rule)) || rules.some((it) => isPeer(it, rule) && covers(it, rule, locate));
}

/** Whether `next` has an allow rule or a flow that `accepted` does not provably cover. */
export function addsAllowance(next: Rules, accepted: Rules, locate: Locate): boolean {
  const same = new Set(accepted.flows.map(fingerprint));
  const isGranted = (flow: Flow): boolean =>
    same.has(fingerprint(flow)) ||
    accepted.flows.some((it) => matchesWildcard(it.from, flow.from) && matchesWildcard(it.to, flow.to));
  return !(
    next.rules.filter(({ action }) => action === "allow").every(coverage(accepted.rules, locate)) &&
    next.flows.every(isGranted)
  );
}

/** False only when `next` provably lets nothing through that `accepted` would have stopped or asked about. */
export function allowsMore(next: Rules, accepted: Rules, locate: Locate): boolean {
  const restrictions = accepted.rules.filter(({ action }) => action !== "allow");
  return addsAllowance(next, accepted, locate) || !restrictions.every(coverage(next.rules, locate));
}
