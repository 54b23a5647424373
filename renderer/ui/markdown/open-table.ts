import type { Token, Tokens } from "marked";
import { lex } from "./lexer.ts";

const HEAD_LINES = 2;
/** The last row may be unfinished, or turn out to be no row at all. */
const OPEN_ROWS = 2;

/** Lexes a text that starts with the table `known`, skipping the rows that are already finished. */
export function lexAfterTable(known: Tokens.Table, source: string): Token[] {
  const finished = known.rows.slice(0, -OPEN_ROWS);
  if (finished.length === 0 || !source.startsWith(known.raw)) return lex(source);
  const lines = known.raw.split("\n");
  const head = `${lines.slice(0, HEAD_LINES).join("\n")}\n`;
  const skipped = lines.slice(0, HEAD_LINES + finished.length).join("\n").length + 1;
  const [first, ...rest] = lex(head + source.slice(skipped));
  if (first?.type !== "table") return lex(source);
  const raw = source.slice(0, skipped) + first.raw.slice(head.length);
  return [{ ...known, raw, rows: [...finished, ...first.rows] }, ...rest];
}
