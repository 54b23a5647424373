import type { Content } from "./content.ts";
import type { Json } from "./json.ts";

function parsed(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A JSON object or array, or JSON Lines as an array. */
export function jsonIn(text: string): Json | undefined {
  if (!/^\s*[[{]/.test(text)) return undefined;
  const whole = parsed(text);
  if (whole !== undefined) return whole;
  const rows: Json[] = [];
  for (const [line] of text.matchAll(/\S.*/g)) {
    const row = parsed(line);
    if (row === undefined) return undefined;
    rows.push(row);
  }
  return rows;
}

/** The data in some content. Its texts come first, since many servers only wrap those as their structured content. */
export function jsonOf({ blocks, structured }: Content): Json | undefined {
  const texts = blocks.flatMap((block) =>
    block.type === "text" || block.type === "resource" ? (block.text ?? []) : [],
  );
  const values = texts.map(jsonIn);
  if (values.length === 0 || values.includes(undefined)) return structured;
  return values.length === 1 ? values[0] : (values as Json[]);
}
