import { Marked, type MarkedToken, type Token, type TokenizerExtension } from "marked";
import { bareCitations } from "../../../shared/citations.ts";

export interface MathToken {
  type: "math";
  raw: string;
  tex: string;
  isDisplay: boolean;
}

export type KnownToken = MarkedToken | MathToken;

// No formula crosses a blank line, so that an unclosed one never holds the blocks after it open.
const MATH_BLOCK = /^ {0,3}(?:\$\$((?:(?!\$\$|\n\s*\n)[\s\S])+)\$\$|\\\[((?:(?!\\\]|\n\s*\n)[\s\S])+)\\\]) *(?=\n|$)/;
const DOUBLE_DOLLARS = /^\$\$([^$`]{1,4000})\$\$(?![\w$])/;
const BRACKETS = /^\\\[(\s[^`]{1,4000}?\s)\\\]/;
const PARENTHESES = /^\\\(([^`]{1,4000}?)\\\)/;
/** As in Pandoc, the signs hug the formula. No word follows the last, as one would in $5-$10 or $HOME/$USER. */
const DOLLARS = /^\$(?![\s,.;:)])((?:\\.|[^\\$`\n]){1,1000})(?<![\s([])\$(?![\w{$])/;
/** A number and then words, with nothing that only a formula would have. */
const AMOUNT = /^\d[\d,.]*[a-z]?[\s,;:)][^\\^_=<>+]*\p{L}{2}[^\\^_=<>+]*$|^\d[\d,.]*[-–/]$/iu;

function mathToken(match: RegExpExecArray | null, isDisplay: boolean): MathToken | undefined {
  return match ? { type: "math", raw: match[0], tex: match[1] ?? match[2] ?? "", isDisplay } : undefined;
}

const blockMath: TokenizerExtension = {
  name: "math",
  level: "block",
  tokenizer: (source) => mathToken(MATH_BLOCK.exec(source), true),
};

const inlineMath: TokenizerExtension = {
  name: "math",
  level: "inline",
  start: (source) => /\$/.exec(source)?.index,
  tokenizer(source, before) {
    if (source[0] === "\\") return mathToken(PARENTHESES.exec(source), false) ?? mathToken(BRACKETS.exec(source), true);
    // As in US$5.
    if (source[0] !== "$" || /[\w$]/.test(before.at(-1)?.raw.at(-1) ?? "")) return undefined;
    const token = mathToken(DOUBLE_DOLLARS.exec(source), true) ?? mathToken(DOLLARS.exec(source), false);
    return token && !AMOUNT.test(token.tex) ? token : undefined;
  },
};

const marked = new Marked({ gfm: true, breaks: true, extensions: [blockMath, inlineMath, bareCitations] });

export function lex(source: string): Token[] {
  try {
    return marked.lexer(source);
  } catch {
    // Thousands of nested quotes overflow the lexer's stack. A token of this type is shown as plain text.
    return [{ type: "html", raw: source, text: source, block: true, pre: false }];
  }
}
