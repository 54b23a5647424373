import type { Node } from "jsonc-parser";
import { z } from "zod";
import { numberFrom } from "../../../shared/numbers.ts";
import { flowSchema, ruleSchema } from "../../../shared/rule-schema.ts";
import type { Rules } from "../../../shared/trust.ts";
import { fingerprint } from "../base/fingerprint.ts";
import type { Edit } from "./edits.ts";
import { DocumentError, parseDocument, parseWithSchema, properties } from "./jsonc.ts";

const MAX_ITEMS = 5_000;
const LISTS = ["rules", "flows"] as const;

export const NO_RULES: Rules = { rules: [], flows: [] };

export const rulesSchema = z.strictObject({
  $schema: z.string().optional(),
  rules: z.array(ruleSchema).max(MAX_ITEMS).default([]),
  flows: z.array(flowSchema).max(MAX_ITEMS).default([]),
});

/** Items to put into and take out of some of a value's lists. One that is among both stays where it is. */
export interface ListsChange<T> {
  add?: Partial<T>;
  remove?: Partial<T>;
}

export type RulesChange = ListsChange<Rules>;

/** Parsing drops such a key without a word, and with it a condition or a denial. */
function refuseLostKeys(node: Node | undefined, text: string): void {
  const seen = new Set<string>();
  for (const [key, { offset }] of properties(node)) {
    if (key === "__proto__") throw new DocumentError('"__proto__" cannot be a name.', { text, offset });
    if (seen.has(key)) throw new DocumentError(`"${key}" is written twice.`, { text, offset });
    seen.add(key);
  }
  for (const child of node?.children ?? []) refuseLostKeys(child, text);
}

/** The parser rounds, which would make a rule about one id a rule about its neighbours. */
function restoreDigits(node: Node | undefined, text: string): void {
  if (node?.type === "number")
    Object.assign(node, { value: numberFrom(text.slice(node.offset, node.offset + node.length)) });
  for (const child of node?.children ?? []) restoreDigits(child, text);
}

/** For a file that holds rules, of which no key and no digit may be lost. */
export function parseExactly<T>(text: string, schema: z.ZodType<T>): T {
  const root = parseDocument(text);
  restoreDigits(root, text);
  const value = parseWithSchema(text, schema, root);
  refuseLostKeys(root, text);
  return value;
}

export function parseRules(text: string): Rules {
  const { rules, flows } = parseExactly(text, rulesSchema);
  return { rules, flows };
}

/** Which of `items` go, by index, and which are really new. */
function plan<T>(items: T[], added: T[] = [], removed: T[] = []): { gone: number[]; fresh: T[] } {
  if (added.length + removed.length === 0) return { gone: [], fresh: [] };
  const wanted = new Map(added.map((item) => [fingerprint(item), item]));
  const unwanted = new Set(removed.map(fingerprint));
  const gone: number[] = [];
  const ids = items.map(fingerprint);
  for (const [index, id] of ids.entries()) if (unwanted.has(id) && !wanted.has(id)) gone.push(index);
  for (const id of ids) wanted.delete(id);
  return { gone, fresh: [...wanted.values()] };
}

type Lists<Key extends string> = Record<Key, unknown[]>;

export function changedLists<Key extends string, T extends Lists<Key>>(
  current: T,
  keys: readonly Key[],
  { add, remove }: ListsChange<Lists<Key>>,
): T {
  const changed = keys.map((key) => {
    const { gone, fresh } = plan(current[key], add?.[key], remove?.[key]);
    const indexes = new Set(gone);
    return [key, [...current[key].filter((_, index) => !indexes.has(index)), ...fresh]];
  });
  return { ...current, ...Object.fromEntries(changed) };
}

/** The same change as edits of the file, which keep its comments. */
export function listEdits<Key extends string>(
  current: Lists<Key>,
  keys: readonly Key[],
  { add, remove }: ListsChange<Lists<Key>>,
): Edit[] {
  return keys.flatMap((key) => {
    const { gone, fresh } = plan(current[key], add?.[key], remove?.[key]);
    const end = current[key].length - gone.length;
    return [
      ...gone.toReversed().map((index): Edit => [[key, index], undefined]),
      ...fresh.map((item, index): Edit => [[key, end + index], item]),
    ];
  });
}

export function changedRules(current: Rules, change: RulesChange): Rules {
  return changedLists(current, LISTS, change);
}

export function rulesEdits(current: Rules, change: RulesChange): Edit[] {
  return listEdits(current, LISTS, change);
}
