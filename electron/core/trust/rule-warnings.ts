import { isJsonObject, type Json, type JsonObject } from "../../../shared/json.ts";
import { isJsonNumber } from "../../../shared/numbers.ts";
import { doubtAbout } from "../../../shared/rule-doubts.ts";
import { describeFlow, describeRule } from "../../../shared/rule-text.ts";
import type { Tool } from "../../../shared/server.ts";
import {
  ATTACHMENTS,
  type Condition,
  IMPORTED,
  type Rule,
  type Rules,
  type RuleWarning,
} from "../../../shared/trust.ts";
import { fingerprint } from "../base/fingerprint.ts";
import { wildcard } from "../base/wildcard.ts";
import { mayCover } from "../policy/decide.ts";
import { memoize } from "../policy/memo.ts";

export interface ListedServer {
  name: string;
  /** Empty when it has not yet said which it has. */
  allTools: Tool[];
  isProduction: boolean;
}

/** The schemas that may describe one value, or the items of one list, through references and alternatives. */
function alternatives(schema: Json | undefined, root: JsonObject, found = new Set<JsonObject>()): Set<JsonObject> {
  if (!isJsonObject(schema) || found.has(schema)) return found;
  found.add(schema);
  const pointer = typeof schema.$ref === "string" ? schema.$ref.split("/").slice(1) : undefined;
  const target = pointer?.reduce<Json | undefined>((at, key) => (isJsonObject(at) ? at[key] : undefined), root);
  for (const inner of [target, schema.items, schema.prefixItems, schema.anyOf, schema.oneOf, schema.allOf].flat())
    alternatives(inner, root, found);
  return found;
}

/** Whether it takes names of which it says nothing, as a map does. */
function isOpen({ type, properties, additionalProperties, patternProperties }: JsonObject): boolean {
  if (!isJsonObject(properties)) return [type].flat().includes("object") && additionalProperties !== false;
  return Boolean(patternProperties) || (Boolean(additionalProperties) && Object.keys(properties).length === 0);
}

/** The schemas of an argument. None means that there is no such argument, and an empty one that it cannot be told. */
function schemasAt(schema: Json | undefined, name: string, root: JsonObject, takesDots: boolean): JsonObject[] {
  const options = [...alternatives(schema, root)];
  const saysNothing = !options.some(({ type, properties }) => type ?? properties);
  if (saysNothing || options.some(isOpen)) return [{}];
  return options
    .flatMap(({ properties }) => (isJsonObject(properties) ? Object.entries(properties) : []))
    .filter(([key]) => takesDots || !key.includes("."))
    .flatMap(([key, inner]) => {
      if (key === name) return isJsonObject(inner) ? [...alternatives(inner, root)] : [{}];
      return name.startsWith(`${key}.`) ? schemasAt(inner, name.slice(key.length + 1), root, takesDots) : [];
    });
}

/** What the tools that a rule names take under one name. */
interface Takes {
  exists: boolean;
  /** Dots only reach into objects in an allow rule. */
  isReachable: boolean;
  isText: boolean;
  /** The fingerprints of its values, if they are all listed. */
  choices?: Set<string>;
}

function takenBy(tools: Tool[], name: string): Takes {
  const find = (takesDots: boolean): JsonObject[] =>
    tools.flatMap(({ inputSchema }) => schemasAt(inputSchema, name, inputSchema, takesDots));
  const schemas = find(true);
  const leaves = schemas.filter(
    (it) => !(it.$ref ?? it.items ?? it.anyOf ?? it.oneOf ?? it.allOf) && it.type !== "null",
  );
  const isListed = leaves.length > 0 && leaves.every((it) => Array.isArray(it.enum));
  return {
    exists: schemas.length > 0,
    isReachable: !name.includes(".") || find(false).length > 0,
    isText: leaves.length > 0 && leaves.every(({ type }) => type === "string"),
    choices: isListed ? new Set(leaves.flatMap((it) => it.enum).map(fingerprint)) : undefined,
  };
}

function misfit(name: string, condition: Condition, action: Rule["action"], takes: Takes): string | undefined {
  if (!takes.exists) return `The tool lists no argument "${name}".`;
  if (action === "allow" && !takes.isReachable)
    return `An allow rule cannot name "${name}", which has a dot in its own name.`;
  const values = "oneOf" in condition ? condition.oneOf : "equals" in condition ? [condition.equals] : [];
  const number = takes.isText ? values.find(isJsonNumber) : undefined;
  if (number !== undefined) return `"${name}" is text, but ${JSON.stringify(number)} is a number. Write it in quotes.`;
  const stray = values.find((value) => value !== null && takes.choices && !takes.choices.has(fingerprint(value)));
  return stray === undefined ? undefined : `The tool lists no value ${JSON.stringify(stray)} for "${name}".`;
}

function named<T extends { name: string }>(items: T[]): (pattern: string) => T[] {
  const byName = Map.groupBy(items, ({ name }) => name);
  return memoize((pattern) => {
    if (!pattern.includes("*")) return byName.get(pattern) ?? [];
    const fits = wildcard(pattern);
    return items.filter(({ name }) => fits(name));
  });
}

/** The rules and flows that name what does not exist, or that probably do not say what was meant. */
export function ruleWarnings(
  { rules, flows }: Rules,
  servers: ListedServer[],
  whenMissing = (server: string): string => `There is no server "${server}".`,
): RuleWarning[] {
  const serversNamed = named(servers);
  const toolsOf = memoize((server: string) => {
    const lists = serversNamed(server).map(({ allTools }) => allTools);
    return lists.some((tools) => tools.length === 0) ? null : named(lists.flat());
  });
  const argumentsOf = memoize((tools: Tool[]) => memoize((name: string) => takenBy(tools, name)));
  const noServer = (name: string): string[] =>
    name === "*" || serversNamed(name).length > 0 ? [] : [whenMissing(name)];

  function messagesFor({ action, server, tool, when = {} }: Rule): string[] {
    if (serversNamed(server).length === 0) return noServer(server);
    if (action === "allow" && !serversNamed(server).some((it) => mayCover({ server, tool }, it.isProduction)))
      return ["It allows nothing: on production, a rule must spell out both the server and the tool."];
    const tools = toolsOf(server)?.(tool);
    if (tools?.length === 0)
      return [`${server.includes("*") ? "No server lists a" : "The server lists no"} tool "${tool}".`];
    return Object.entries(when).flatMap(([name, condition]) => {
      const doubt = doubtAbout(condition);
      if (doubt) return `The condition on "${name}" ${doubt}.`;
      return (tools && misfit(name, condition, action, argumentsOf(tools)(name))) ?? [];
    });
  }

  const warnings: RuleWarning[] = [
    ...rules.flatMap((it) =>
      messagesFor(it).map((message) => ({ rule: describeRule(it), action: it.action, message })),
    ),
    ...flows.flatMap((it) => {
      const isOwnSource = [ATTACHMENTS, IMPORTED].some(wildcard(it.from));
      const messages = [...(isOwnSource ? [] : noServer(it.from)), ...noServer(it.to)];
      return messages.map((message) => ({ rule: describeFlow(it), action: "flow" as const, message }));
    }),
  ];
  return [...new Map(warnings.map((it) => [`${it.rule}\n${it.message}`, it])).values()];
}
