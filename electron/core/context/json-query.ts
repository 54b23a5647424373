import { isContainer, isJsonObject, type Json, parseJson } from "../../../shared/json.ts";
import { compareNumbers, isJsonNumber, isNumberText } from "../../../shared/numbers.ts";

// A part of JSONPath, chosen so that each step costs at most one pass: a general library could be made to run for ever.
// A bare name has no bracket, bar or operator in it, so that another language's function is never taken for a key.
const KEY = String.raw`[\p{L}\p{M}\p{N}_$@#:/-]+`;
const OPERAND = String.raw`"[^"]*"|'[^']*'|[\p{L}\p{M}\p{N}_+-][\p{L}\p{M}\p{N}_.:+-]*`;
const FILTER = String.raw`\?\(?\s*(?:@\.)?(?![@$][.\s=!<>])(?<field>${KEY}(?:\.${KEY})*)\s*(?<operator>[=!]=|[<>]=?)\s*(?<operand>${OPERAND})\s*\)?`;
const BRACKETED = String.raw`"(?<quoted>[^"]*)"|'(?<single>[^']*)'|(?<index>-?\d+)|(?<from>-?\d*):(?<to>-?\d*)|${FILTER}`;
const STEP = new RegExp(String.raw`\.?(?<all>\*|\[\*?\])|(?:^|\.)(?<key>${KEY})|\.?\[(?:${BRACKETED})\]`, "uy");
const FORMS = 'It takes only a path, such as rows[0].id, rows[*]["a b"], rows[10:20] or rows[?status=="failed"].';

export class QueryError extends Error {}

type Step = Record<string, string | undefined>;

function childrenOf(value: Json): Json[] {
  return isContainer(value) ? Object.values(value) : [];
}

function member(value: Json | undefined, key: string): Json[] {
  if (key === "length" && (Array.isArray(value) || typeof value === "string"))
    throw new QueryError(`A query cannot give a length. ${FORMS}`);
  return isJsonObject(value) && Object.hasOwn(value, key) ? [value[key] as Json] : [];
}

function literal(text: string): Json {
  if (/^["']/.test(text)) return text.slice(1, -1);
  return isNumberText(text) || /^(true|false|null)$/.test(text) ? parseJson(text) : text;
}

/** Undefined for values that have no order, such as a text and a number. */
function compare(actual: Json | undefined, wanted: Json): number | undefined {
  if (isJsonNumber(actual) && isJsonNumber(wanted)) return compareNumbers(actual, wanted);
  if (actual === wanted) return 0;
  if (typeof actual !== typeof wanted || typeof actual === "object") return undefined;
  return String(actual) < String(wanted) ? -1 : 1;
}

function filter({ field = "", operator, operand = "" }: Step): (item: Json) => boolean {
  const [keys, wanted] = [field.split("."), literal(operand)];
  return (item) => {
    const actual = keys.reduce<Json | undefined>((value, key) => member(value, key)[0], item);
    const order = compare(actual, wanted);
    if (operator === "==" || operator === "!=") return (order === 0) === (operator === "==");
    if (order === undefined || wanted === null) return false;
    return order === 0 ? operator?.length === 2 : order < 0 === operator?.startsWith("<");
  };
}

function apply(values: Json[], step: Step): Json[] {
  const key = step.key ?? step.quoted ?? step.single;
  if (key !== undefined) {
    const found = values.flatMap((value) => member(value, key));
    if (found.length > 0 || !values.some(Array.isArray)) return found;
    throw new QueryError(`The query asks a list for "${key}". Put [*] or an index such as [0] before that.`);
  }
  if (step.all) return values.flatMap(childrenOf);
  if (step.field) return values.flatMap(childrenOf).filter(filter(step));
  const [from, to] = step.index
    ? [Number(step.index), Number(step.index) + 1 || undefined]
    : [Number(step.from), step.to ? Number(step.to) : undefined];
  return values.flatMap((value) => (Array.isArray(value) ? value.slice(from, to) : []));
}

/** Every value at a path such as `rows[0].id`, `rows[*].id`, `rows[10:20]` or `rows[?status=="failed"].id`. */
export function queryJson(root: Json, path: string): Json[] {
  const text = path.trim().replace(/^(\$|\.$)/, "");
  const steps: Step[] = [];
  for (STEP.lastIndex = 0; STEP.lastIndex < text.length; ) {
    const rest = text.slice(STEP.lastIndex);
    const step = STEP.exec(text)?.groups;
    if (!step) throw new QueryError(`The query cannot be read from "${rest}". ${FORMS}`);
    steps.push(step);
  }
  return steps.reduce(apply, [root]);
}
