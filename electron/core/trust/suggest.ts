import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { isJsonObject, type Json, type JsonObject } from "../../../shared/json.ts";
import { isJsonNumber } from "../../../shared/numbers.ts";
import { describeWhen } from "../../../shared/rule-text.ts";
import type { Tool } from "../../../shared/server.ts";
import type { Condition, Rule, Scalar, Suggestion } from "../../../shared/trust.ts";
import { fitOf } from "../policy/conditions.ts";
import { isWithin } from "../policy/folders.ts";
import { hostOf } from "../policy/hosts.ts";
import { locate } from "./locate.ts";

const MAX_SUGGESTIONS = 5;
const MAX_VALUES = 100;
const MAX_VALUE_LENGTH = 80;
/** Arguments that say where a call acts, rather than what it does there. */
const SCOPE_NAME =
  /(^|[._-])(repo(sitory)?|owner|org|project|workspace|team|database|db|schema|namespace|bucket|channel)(_?(name|id|key|slug))?$/i;

type When = NonNullable<Rule["when"]>;

/** Each argument's name, as a rule would write it, with its value or its list's. */
function leavesOf(value: Json, name = ""): [string, Json][] {
  if (Array.isArray(value)) return value.flatMap((item) => leavesOf(item, name));
  if (!isJsonObject(value)) return [[name, value]];
  return Object.entries(value).flatMap(([key, item]) => leavesOf(item, name ? `${name}.${key}` : key));
}

function ancestorsOf(folder: string): string[] {
  return dirname(folder) === folder ? [] : [folder, ...ancestorsOf(dirname(folder))];
}

/** The nearest folder that holds all the paths, and the repository around it. Never the home folder or above. */
function foldersAround(paths: string[]): string[] {
  const places = paths.flatMap(locate);
  const [first = ""] = places;
  const start = statSync(first, { throwIfNoEntry: false })?.isDirectory() ? first : dirname(first);
  const holding = ancestorsOf(start).filter(
    (folder) => places.every((place) => isWithin(place, folder)) && !isWithin(homedir(), folder),
  );
  const repository = holding.find((folder) => existsSync(join(folder, ".git")));
  return [...new Set([...holding.slice(0, 1), ...(repository ? [repository] : [])])];
}

function conditionsFor(values: JsonObject): When[] {
  const leaves = leavesOf(values).slice(0, MAX_VALUES);
  const named = (holds: (name: string, value: Json) => boolean): [string, Json][] =>
    leaves.filter(([name, value]) => holds(name, value));
  const together = (found: [string, Json][], condition: (value: Json) => Condition): When =>
    Object.fromEntries(found.map(([name, value]) => [name, condition(value)]));
  const equal = (value: Json): Condition => ({ equals: value as Scalar });

  const paths = named((_, value) => typeof value === "string" && !value.includes("\n") && locate(value).length > 0);
  const urls = named((_, value) => typeof value === "string" && canBeNamed(hostOf(value)?.name ?? "*"));
  const isShort = (value: Json): boolean =>
    isJsonNumber(value) || (typeof value === "string" && /^[^\s*]+$/.test(value) && value.length <= MAX_VALUE_LENGTH);
  const plain = named((name, value) => isShort(value) && ![...paths, ...urls].some(([taken]) => taken === name));
  const folders = paths.length > 0 ? foldersAround(paths.map(([, path]) => String(path))) : [];
  // Arguments of one kind go into one rule: a move that is confined only at its source is not confined.
  const scoped = [
    ...folders.map((under) => together(paths, () => ({ under }))),
    together(urls, (url) => ({ host: hostOf(String(url))?.name ?? "" })),
    together(
      plain.filter(([name]) => SCOPE_NAME.test(name)),
      equal,
    ),
  ].filter((when) => Object.keys(when).length > 0);
  if (scoped.length > 0) return scoped;
  return plain.filter(([, value]) => typeof value === "string").map((leaf) => together([leaf], equal));
}

/** A name that holds `*` would be read as a wildcard, and a server could pick one on purpose. */
export function canBeNamed(...names: string[]): boolean {
  return names.every((name) => !name.includes("*") && name === name.trim());
}

export function readOnlyRules(server: string, tools: Tool[]): Rule[] {
  return tools
    .filter(({ name, annotations }) => annotations?.readOnlyHint === true && canBeNamed(server, name))
    .map(({ name }) => ({ action: "allow", server, tool: name }));
}

/** Rules that would allow this call, the narrowest first. `readOnly` is offered when it holds the call's own tool. */
export function suggestRules(
  call: { server: string; tool: string; arguments: JsonObject },
  readOnly: Rule[],
): Suggestion[] {
  const { server, tool } = call;
  if (!canBeNamed(server, tool)) return [];
  const whole: Rule = { action: "allow", server, tool };
  const fit = fitOf(call, locate);
  const narrow = conditionsFor(call.arguments)
    .map((when) => ({ ...whole, when }))
    .filter((rule) => fit(rule) === "yes")
    .slice(0, MAX_SUGGESTIONS - 2);
  const isReadOnly = readOnly.length > 1 && readOnly.some((rule) => rule.tool === tool);
  return [
    ...narrow.map((rule) => ({ label: `${tool}${describeWhen(rule.when)}`, rules: [rule] })),
    { label: `${tool} with any arguments`, rules: [whole] },
    ...(isReadOnly
      ? [{ label: `the ${readOnly.length} tools that ${server} claims are read-only`, rules: readOnly }]
      : []),
  ];
}
