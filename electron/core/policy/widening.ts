import { dirname } from "node:path";
import { doubtAbout, folderOf, valuesOf } from "../../../shared/rule-doubts.ts";
import type { Condition, Flow, Rule, Rules } from "../../../shared/trust.ts";
import { wildcard } from "../base/wildcard.ts";
import { beginsWith, wordsOfEntry } from "./commands.ts";
import type { Locate } from "./folders.ts";
import { memoize } from "./memo.ts";
import type { Command } from "./shell.ts";
import { valueKey } from "./values.ts";

/** A condition in the form in which it is compared with thousands of others. Numbers stand for texts, being quicker. */
interface Bound {
  name: number;
  text: number;
  /** It stops more than it says, so only the same condition is known to stop as much. */
  isLoose: boolean;
  values: Set<number> | undefined;
  /** The folder's place, and then each that is above it. Empty when it has no single place. */
  places: number[] | undefined;
  /** Null stands for an entry that no line begins with. */
  commands: (Command | null)[] | undefined;
  host: { written: string; withoutPort: string; hasPort: boolean; fits(host: string): boolean } | undefined;
}

function hostBound(written: string): Bound["host"] {
  const withoutPort = written.replace(/:\d+$/, "");
  return { written, withoutPort, hasPort: withoutPort !== written, fits: wildcard(written) };
}

function boundMaker(locate: Locate): (name: string, condition: Condition, action: Rule["action"]) => Bound {
  let count = 0;
  const idOf = memoize((_text: string) => count++);
  const upFrom = memoize((place: string): number[] => [
    idOf(place),
    ...(dirname(place) === place ? [] : upFrom(dirname(place))),
  ]);
  const placesOf = memoize((folder: string) => {
    const [place, ...others] = locate(folder);
    return place === undefined || others.length > 0 ? [] : upFrom(place);
  });
  const wordsOf = memoize(wordsOfEntry);
  return (name, condition, action) => {
    const values = valuesOf(condition);
    return {
      name: idOf(name),
      text: idOf(JSON.stringify(condition)),
      isLoose: action !== "allow" && doubtAbout(condition) !== undefined,
      values: values && new Set(values.map((value) => idOf(valueKey(value)))),
      places: "under" in condition ? placesOf(folderOf(condition)) : undefined,
      commands: "command" in condition ? condition.command.map(wordsOf) : undefined,
      host: "host" in condition ? hostBound(condition.host) : undefined,
    };
  };
}

function implies(narrow: Bound, wide: Bound): boolean {
  if (narrow.name !== wide.name) return false;
  if (narrow.text === wide.text) return true;
  if (narrow.isLoose) return false;
  if (narrow.places && wide.places) return narrow.places.includes(wide.places[0] ?? -1);
  if (narrow.host && wide.host)
    return wide.host.fits(wide.host.hasPort ? narrow.host.written : narrow.host.withoutPort);
  if (narrow.commands)
    return narrow.commands.every((it) => it && wide.commands?.some((entry) => entry && beginsWith(it, entry)));
  if (!narrow.values || !wide.values) return false;
  for (const value of narrow.values) if (!wide.values.has(value)) return false;
  return true;
}

interface Shape extends Rule {
  fitsServer(server: string): boolean;
  fitsTool(tool: string): boolean;
  bounds: Bound[];
}

function shapeOf({ action, server, tool, when = {} }: Rule, boundOf: ReturnType<typeof boundMaker>): Shape {
  const bounds = Object.entries(when).map(([name, condition]) => boundOf(name, condition, action));
  return { action, server, tool, fitsServer: wildcard(server), fitsTool: wildcard(tool), bounds };
}

/**
 * Whether `wide` is at least as strict, or allows too, and fits every call that `narrow` fits. Only a `*` can match a
 * `*`, so a pattern is tested as text.
 */
function covers(wide: Shape, narrow: Shape): boolean {
  return (
    (wide.action === narrow.action || (wide.action === "deny" && narrow.action === "ask")) &&
    wide.bounds.every((bound) => narrow.bounds.some((it) => implies(it, bound))) &&
    wide.fitsTool(narrow.tool) &&
    wide.fitsServer(narrow.server) &&
    // A tool that is written with its server's name also stops the bare one.
    (narrow.action === "allow" || wide.tool === narrow.tool || wide.tool === "*" || !/__|\//.test(narrow.tool))
  );
}

/** Each search starts where the last one ended, since an edit mostly keeps the order. */
function searcher<T>(items: T[]): (isWanted: (item: T) => boolean) => boolean {
  let last = 0;
  return (isWanted) => {
    for (let step = 0; step < items.length; step++) {
      const index = (last + step) % items.length;
      if (!isWanted(items[index] as T)) continue;
      last = index;
      return true;
    }
    return false;
  };
}

/** Whether each of `narrow` is covered by one of `wide`. Those that an edit replaced are the likeliest, and go first. */
function allCovered(narrow: Rule[], wide: Rule[], locate: Locate): boolean {
  const boundOf = boundMaker(locate);
  const byText = (rules: Rule[]): Map<string, Rule> => new Map(rules.map((rule) => [JSON.stringify(rule), rule]));
  const [narrowRules, wideRules] = [byText(narrow), byText(wide)];
  const changed = [...narrowRules].filter(([text]) => !wideRules.has(text));
  if (changed.length === 0) return true;
  const { replaced = [], kept = [] } = Object.groupBy(wideRules, ([text]) =>
    narrowRules.has(text) ? "kept" : "replaced",
  );
  const searchIn = memoize((group: [string, Rule][]) => searcher(group.map(([, rule]) => shapeOf(rule, boundOf))));
  return changed.every(([, rule]) => {
    const shape = shapeOf(rule, boundOf);
    return [replaced, kept].some((group) => searchIn(group)((it) => covers(it, shape)));
  });
}

/** Whether `next` has an allow rule or a flow that `accepted` does not provably cover. */
export function addsAllowance(next: Rules, accepted: Rules, locate: Locate): boolean {
  const allowances = ({ rules }: Rules): Rule[] => rules.filter(({ action }) => action === "allow");
  const asRule = ({ from, to }: Flow): Rule => ({ action: "allow", server: from, tool: to });
  return !(
    allCovered(allowances(next), allowances(accepted), locate) &&
    allCovered(next.flows.map(asRule), accepted.flows.map(asRule), locate)
  );
}

export function restrictionsIn({ rules }: Rules): Rule[] {
  return rules.filter(({ action }) => action !== "allow");
}

/** False only when `next` provably lets nothing through that `accepted` would have stopped or asked about. */
export function allowsMore(next: Rules, accepted: Rules, locate: Locate): boolean {
  return addsAllowance(next, accepted, locate) || !allCovered(restrictionsIn(accepted), restrictionsIn(next), locate);
}
