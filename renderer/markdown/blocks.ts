import { Lexer, type Token } from "marked";
import { reuseUnchanged } from "./reuse.ts";

export interface Blocks {
  source: string;
  tokens: Token[];
  /** How many tokens, and how much of the source, more text can no longer change. */
  closedCount: number;
  closedLength: number;
}

const NOTHING: Blocks = { source: "", tokens: [], closedCount: 0, closedLength: 0 };
const LINK_DEFINITION = /^ {0,3}\[[^\]\n]+\]:/m;

function lex(source: string): Token[] {
  try {
    return Lexer.lex(source, { gfm: true, breaks: true });
  } catch {
    // Thousands of nested quotes overflow the lexer's stack. A token of this type is shown as plain text.
    return [{ type: "html", raw: source, text: source, block: true, pre: false }];
  }
}

/** The last two blocks stay open: "2" after a list is a paragraph until its dot makes it the list's next item. */
function firstOpenIndex(tokens: Token[]): number {
  const last = tokens.findLastIndex(({ type }) => type !== "space");
  return tokens.findLastIndex(
    ({ type }, index) => index < last && type !== "space" && tokens[index - 1]?.type === "space",
  );
}

/** Lexes only the end of a text that has grown. Unchanged blocks keep their identity, so React skips them. */
export function growBlocks(previous: Blocks | null, text: string): Blocks {
  const source = text.replace(/\r\n?/g, "\n");
  if (previous?.source === source) return previous;
  const base = previous && source.startsWith(previous.source) ? previous : NOTHING;
  let { closedCount, closedLength } = base;

  const tail = lex(source.slice(closedLength)).map((token, index) =>
    reuseUnchanged(base.tokens[closedCount + index], token),
  );
  const tokens = [...base.tokens.slice(0, closedCount), ...tail];

  for (const { raw } of tail.slice(0, Math.max(0, firstOpenIndex(tail)))) {
    // The lexer now and then rewrites `raw`, and past that point no offset can be trusted.
    if (!source.startsWith(raw, closedLength)) return { ...base, source, tokens };
    closedCount += 1;
    closedLength += raw.length;
  }
  return { source, tokens, closedCount, closedLength };
}

/** A link definition can change blocks that were closed long before it arrived. */
export function finishBlocks(previous: Blocks | null, text: string): Blocks {
  return growBlocks(LINK_DEFINITION.test(text) ? null : previous, text);
}

/** Compiles the lexer's regular expressions, which would otherwise delay the first words of the first answer. */
export function warmUpMarkdown(): void {
  const sample = "# a\n\n*b* **c** `d` [e](f) ~~g~~\n\n- h\n\n1. i\n\n> j\n\n| k |\n| - |\n| l |\n\n```\nm\n```\n";
  // V8 interprets an expression the first time and compiles it the second, separately for one- and two-byte text.
  for (const source of [sample, sample, `${sample}—`, `${sample}—`]) lex(source);
}
