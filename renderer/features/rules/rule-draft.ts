import { visibleJson } from "../../../shared/hidden-characters.ts";
import { isContainer, isJsonObject, type Json, parseJson } from "../../../shared/json.ts";
import { isJsonNumber, numberText } from "../../../shared/numbers.ts";
import { ruleSchema } from "../../../shared/rule-schema.ts";
import type { Condition, Rule, Scalar } from "../../../shared/trust.ts";

const DEEPEST_NAMES = 4;

export interface ConditionDraft {
  argument: string;
  kind: "equals" | "oneOf" | "under" | "host" | "command" | "typedByMe" | "absent";
  text: string;
}

export interface RuleDraft extends Omit<Rule, "when"> {
  conditions: ConditionDraft[];
}

/**
 * What reads as a JSON number, boolean, null or quoted text is that. Anything else is text, and so is what would not
 * be the same as a number, such as the version 1.10 or the commit 12e34.
 */
function readScalar(text: string): Scalar {
  try {
    const value = parseJson(text);
    return isContainer(value) || (isJsonNumber(value) && numberText(value) !== text.trim()) ? text : value;
  } catch {
    return text;
  }
}

function writeScalar(value: Scalar): string {
  const json = visibleJson(value);
  const isPlain = typeof value === "string" && value !== "" && json === `"${value}"` && readScalar(value) === value;
  return isPlain ? value : json;
}

function conditionDraft(argument: string, condition: Condition): ConditionDraft {
  if ("under" in condition) return { argument, kind: "under", text: condition.under };
  if ("host" in condition) return { argument, kind: "host", text: condition.host };
  if ("command" in condition) return { argument, kind: "command", text: condition.command.join("\n") };
  if ("typedByMe" in condition) return { argument, kind: "typedByMe", text: "" };
  if ("absent" in condition) return { argument, kind: "absent", text: "" };
  if ("oneOf" in condition) return { argument, kind: "oneOf", text: condition.oneOf.map(writeScalar).join("\n") };
  return { argument, kind: "equals", text: writeScalar(condition.equals) };
}

export function takesValue(kind: ConditionDraft["kind"]): boolean {
  return kind !== "typedByMe" && kind !== "absent";
}

export function conditionOf({ kind, text }: ConditionDraft): Condition {
  if (kind === "equals") return { equals: readScalar(text) };
  if (kind === "oneOf") return { oneOf: text.split("\n").filter(Boolean).map(readScalar) };
  if (kind === "command") return { command: text.split("\n").filter((line) => line.trim()) };
  if (kind === "typedByMe") return { typedByMe: true };
  if (kind === "absent") return { absent: true };
  return kind === "under" ? { under: text } : { host: text };
}

export function draftOf({ when = {}, ...rest }: Rule): RuleDraft {
  return { ...rest, conditions: Object.entries(when).map((entry) => conditionDraft(...entry)) };
}

export function ruleOf({ conditions, ...rest }: RuleDraft): Rule {
  if (conditions.length === 0) return rest;
  return { ...rest, when: Object.fromEntries(conditions.map((it) => [it.argument, conditionOf(it)])) };
}

/** A condition that got lost on the way would widen the rule, so each such case is refused. */
export function faultIn(draft: RuleDraft): string | null {
  const names = draft.conditions.map(({ argument }) => argument);
  for (const [index, { argument, kind, text }] of draft.conditions.entries()) {
    if (argument === "") return "Name the argument of each condition.";
    if (argument === "__proto__") return '"__proto__" cannot be a name.';
    if (names.indexOf(argument) < index) return `"${argument}" has two conditions. A rule takes one for each argument.`;
    const isEmpty = (kind === "command" ? text.trim() : text.replaceAll("\n", "")) === "";
    if (isEmpty && takesValue(kind)) return `${argument}: Write a value.`;
  }
  const [issue] = ruleSchema.safeParse(ruleOf(draft)).error?.issues ?? [];
  return issue ? `${String(issue.path[1] ?? issue.path[0])}: ${issue.message}.` : null;
}

/** The names that a rule can give a tool's arguments. */
export function argumentNames(schema: Json | undefined, depth = 1): string[] {
  if (!schema || !isJsonObject(schema) || depth > DEEPEST_NAMES) return [];
  const { properties, items } = schema;
  if (!properties || !isJsonObject(properties)) return argumentNames(items, depth + 1);
  return Object.entries(properties).flatMap(([name, property]) => {
    const inner = argumentNames(property, depth + 1);
    return inner.length > 0 ? inner.map((it) => `${name}.${it}`) : [name];
  });
}
