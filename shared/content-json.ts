import type { Content } from "./content.ts";
import { type Json, parseJson } from "./json.ts";

type Parse = (text: string) => Json;

function parsed(text: string, parse: Parse): Json | undefined {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}

/** A JSON object or array, or JSON Lines as an array. */
export function jsonIn(text: string, parse: Parse = parseJson): Json | undefined {
  if (!/^\s*[[{]/.test(text)) return undefined;
  const whole = parsed(text, parse);
  if (whole !== undefined) return whole;
  const rows: Json[] = [];
  for (const [line] of text.matchAll(/\S.*/g)) {
    const row = parsed(line, parse);
    if (row === undefined) return undefined;
    rows.push(row);
  }
  return rows;
}

/** The data in some content. Its texts come first, since many servers only wrap those as their structured content. */
export function jsonOf({ blocks, structured }: Content, parse?: Parse): Json | undefined {
  const texts = blocks.flatMap((block) =>
    block.type === "text" || block.type === "resource" ? (block.text ?? []) : [],
  );
  const values = texts.map((text) => jsonIn(text, parse));
  if (values.length === 0 || values.includes(undefined)) return structured;
  return values.length === 1 ? values[0] : (values as Json[]);
}
