import type { Content, ContentBlock } from "../../../shared/content.ts";
import { stripHidden } from "../../../shared/hidden-characters.ts";
import { isContainer, parseJson } from "../../../shared/json.ts";
import { fingerprint } from "../base/fingerprint.ts";

function sizeOf(base64: string): string {
  return `${Buffer.byteLength(base64, "base64")} bytes`;
}

/** Binary data is only described: base64 must never go to a model as text. */
function blockText(block: ContentBlock): string {
  switch (block.type) {
    case "text":
      return block.text;
    case "image":
    case "audio":
      return `[${block.type}: ${block.mimeType}, ${sizeOf(block.data)}]`;
    case "resource_link":
      return `[Link to the resource "${block.name}": ${block.uri}]${block.description ? ` ${block.description}` : ""}`;
    case "resource":
      return block.text === undefined
        ? `[Resource ${block.uri}: ${block.mimeType ?? "binary"}, ${sizeOf(block.blob ?? "")}]`
        : `[Resource ${block.uri}]\n${block.text}`;
    case "unknown":
      return `[Content of a kind that Foyer does not know: ${JSON.stringify(block.raw).slice(0, 300)}]`;
  }
}

function withReading(block: ContentBlock): string {
  return blockText(block) + ("reading" in block && block.reading ? `\n${block.reading}` : "");
}

/** Servers are told to repeat structured content as text, and it would cost twice. */
function repeats(text: string, structured: unknown): boolean {
  if (!/^\s*[[{]/.test(text)) return false;
  // Far quicker than parsing, and nearly always enough.
  if (text === JSON.stringify(structured)) return true;
  try {
    return fingerprint(parseJson(text)) === fingerprint(structured);
  } catch {
    return false;
  }
}

export function contentText({ blocks, structured }: Content): string {
  const texts = blocks.map(withReading);
  // Many servers wrap their one text in an object, such as {"result": "…"}.
  const [only, ...others] = isContainer(structured) ? Object.values(structured) : [];
  const isRepeated = texts.some((text) => (others.length === 0 && text === only) || repeats(text, structured));
  if (structured !== undefined && !isRepeated) texts.push(JSON.stringify(structured));
  return texts.join("\n");
}

/** All that a model can read of some content. Offsets in `read_result` count in this text. */
export function modelText(content: Content): string {
  return stripHidden(contentText(content));
}

export function countLines(text: string): number {
  let lines = 1;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lines++;
  return lines;
}

/** Turns the number of a line of `modelText` into the one that citations and SQL use, which skip what Foyer adds. */
export function citedLines({ blocks }: Content): (line: number) => number | undefined {
  let [last, added] = [0, 0];
  const spans = blocks.map((block) => {
    const own = ("text" in block && block.text) || ("reading" in block && block.reading);
    const lines = own ? countLines(own) : 0;
    const all = block.type === "text" ? lines || 1 : countLines(withReading(block));
    last += all;
    added += all - lines;
    return { first: last - lines + 1, last, added };
  });
  return (line) => {
    const span = spans.find(({ first, last }) => first <= line && line <= last);
    return span && line - span.added;
  };
}
