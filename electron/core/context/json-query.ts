import { isContainer, isJsonObject, type Json, parseJson } from "../../../shared/json.ts";
import { compareNumbers, isJsonNumber, isNumberText } from "../../../shared/numbers.ts";

// A part of JSONPath, chosen so that each step costs at most one pass: a general library could be made to run for ever.
const STEP =
  /\.?(?<all>\*|\[\*?\])|\.?(?<key>[^.[\]\s]+)|\.?\[(?:"(?<quoted>[^"]*)"|'(?<single>[^']*)'|(?<index>-?\d+)|(?<from>-?\d*):(?<to>-?\d*)|\?\(?\s*(?:@\.)?(?<field>[^\s=!<>]+)\s*(?<operator>[=!]=|[<>]=?)\s*(?<operand>"[^"]*"|'[^']*'|[^\s)\]]+)\s*\)?)\]/y;

export class QueryError extends Error {}

type Step = Record<string, string | undefined>;

function childrenOf(value: Json): Json[] {
  return isContainer(value) ? Object.values(value) : [];
}

function member(value: Json | undefined, key: string): Json[] {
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
  if (key !== undefined) return values.flatMap((value) => member(value, key));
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
  let values = [root];
  for (STEP.lastIndex = 0; STEP.lastIndex < text.length; ) {
    const rest = text.slice(STEP.lastIndex);
    const step = STEP.exec(text)?.groups;
    if (!step)
      throw new QueryError(
        `The query cannot be read from "${rest}". Write it like rows[0].id, rows[*].id, rows[10:20] or rows[?status=="failed"].`,
      );
    values = apply(values, step);
  }
  return values;
}
