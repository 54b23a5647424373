import type { Condition, Flow, Rule, Rules, Scalar } from "../../../shared/trust.ts";
import { fingerprint } from "../fingerprint.ts";
import { isWithin, type Locate } from "./conditions.ts";
import { matchesWildcard } from "./wildcard.ts";

function valuesOf(condition: Condition): Scalar[] | undefined {
  return "equals" in condition ? [condition.equals] : "oneOf" in condition ? condition.oneOf : undefined;
}

function implies(narrow: Condition | undefined, wide: Condition, locate: Locate): boolean {
  if (!narrow) return false;
  if (fingerprint(narrow) === fingerprint(wide)) return true;
  if ("under" in narrow && "under" in wide) {
    const [inner, outer] = [locate(narrow.under), locate(wide.under)];
    return inner.length === 1 && outer.length === 1 && isWithin(inner[0] ?? "", outer[0] ?? "");
  }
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

/** False only when `next` provably lets nothing through that `accepted` would have stopped or asked about. */
export function allowsMore(next: Rules, accepted: Rules, locate: Locate): boolean {
  const isKnown = (rule: Rule): boolean =>
    rule.action !== "allow" || accepted.rules.some((it) => it.action === "allow" && covers(it, rule, locate));
  const isKept = (rule: Rule): boolean =>
    rule.action === "allow" ||
    next.rules.some((it) => (it.action === "deny" || it.action === rule.action) && covers(it, rule, locate));
  const isGranted = ({ from, to }: Flow): boolean =>
    accepted.flows.some((it) => matchesWildcard(it.from, from) && matchesWildcard(it.to, to));
  return !(next.rules.every(isKnown) && accepted.rules.every(isKept) && next.flows.every(isGranted));
}
