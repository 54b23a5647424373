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

export interface RulesChange {
  add?: Rules;
  remove?: Rules;
}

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

export function parseRules(text: string): Rules {
  const root = parseDocument(text);
  restoreDigits(root, text);
  const { rules, flows } = parseWithSchema(text, rulesSchema, root);
  refuseLostKeys(root, text);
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

export function changedRules(current: Rules, { add, remove }: RulesChange): Rules {
  const changed = <T>(items: T[], added?: T[], removed?: T[]): T[] => {
    const { gone, fresh } = plan(items, added, removed);
    const indexes = new Set(gone);
    return [...items.filter((_, index) => !indexes.has(index)), ...fresh];
  };
  return {
    rules: changed(current.rules, add?.rules, remove?.rules),
    flows: changed(current.flows, add?.flows, remove?.flows),
  };
}

/** The same change as edits of the file, which keep its comments. */
export function rulesEdits(current: Rules, { add, remove }: RulesChange): Edit[] {
  return LISTS.flatMap((list) => {
    const { gone, fresh } = plan<object>(current[list], add?.[list], remove?.[list]);
    const end = current[list].length - gone.length;
    return [
      ...gone.toReversed().map((index): Edit => [[list, index], undefined]),
      ...fresh.map((item, index): Edit => [[list, end + index], item]),
    ];
  });
}
