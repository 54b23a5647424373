import type { Token, Tokens } from "marked";
import { lex } from "./lexer.ts";
import { lexAfterTable } from "./open-table.ts";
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

/**
 * A block closes once a blank line and one whole line follow it. Less will not do: "2" after a list is a paragraph
 * until its dot makes it the list's next item.
 */
function firstOpenIndex(tokens: Token[]): number {
  const lastWholeLine = tokens.findLastIndex(({ raw }) => raw.includes("\n"));
  return tokens.findLastIndex(
    ({ type }, index) => index <= lastWholeLine && type !== "space" && tokens[index - 1]?.type === "space",
  );
}

/** Lexes only the end of a text that has grown. Unchanged blocks keep their identity, so React skips them. */
export function growBlocks(previous: Blocks | null, text: string): Blocks {
  const source = text.replace(/\r\n?/g, "\n");
  if (previous?.source === source) return previous;
  const base = previous && source.startsWith(previous.source) ? previous : NOTHING;
  let { closedCount, closedLength } = base;

  const open = source.slice(closedLength);
  const first = base.tokens[closedCount];
  const tail = (first?.type === "table" ? lexAfterTable(first as Tokens.Table, open) : lex(open)).map((token, index) =>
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
