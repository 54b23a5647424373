import type { Content, ContentBlock } from "../../../../shared/content.ts";
import { jsonOf } from "../../../../shared/content-json.ts";
import { isJsonObject, type Json, parseJson } from "../../../../shared/json.ts";
import { isExactNumber, numberFrom } from "../../../../shared/numbers.ts";
import { contentText } from "../../context/content-text.ts";

const MAY_BE_LONG = /\d[\d.]{15}|\d[eE][+-]?\d\d/;

/**
 * QuickJS's `JSON.parse` cannot see a number's digits. So each number that it would round, or that a script could not
 * tell from a rounded one, becomes a string of `mark` and its digits. Undefined if there is none, or it is no JSON.
 */
export function markLongNumbers(text: string, mark: string): string | undefined {
  if (!MAY_BE_LONG.test(text)) return undefined;
  let hasAny = false;
  const marked = (_key: string, value: unknown, { source }: { source?: string }): unknown => {
    if (typeof value !== "number" || !source) return value;
    const isShortPower = Math.abs(value) >= 1e21 && Number(value.toPrecision(15)) === value;
    const isLong = (Math.abs(value) > Number.MAX_SAFE_INTEGER && !isShortPower) || isExactNumber(numberFrom(source));
    hasAny ||= isLong;
    return isLong ? mark + source : value;
  };
  try {
    const value = JSON.parse(text, marked);
    return hasAny ? JSON.stringify(value) : undefined;
  } catch {
    return undefined;
  }
}

function scalarIn(text: string): Json | undefined {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** A result as `call` and `read` give it. The text is the server's own, so that it can be passed on unchanged. */
export function scriptValue(content: Content): { text: string; json: Json | undefined } {
  const { structured } = content;
  const blocks = content.blocks.map(
    (block): ContentBlock =>
      block.type === "resource" && block.text !== undefined ? { type: "text", text: block.text } : block,
  );
  const text = contentText(blocks.length > 0 ? { blocks } : content);
  // A file server gives a JSON file as {"content": "…"}, and the script is after what the file holds.
  const fields = isJsonObject(structured) ? Object.values(structured) : [];
  const onlyWrapsText = fields.length === 1 && fields[0] === text;
  if (structured !== undefined && !onlyWrapsText) return { text, json: structured };
  return { text, json: jsonOf(content) ?? scalarIn(text) };
}
