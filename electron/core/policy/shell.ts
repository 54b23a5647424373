import { createRequire } from "node:module";
import type * as Unbash from "unbash";

const MAX_LINE_LENGTH = 20_000;
/** Other than a tab and a line feed. A terminal or PowerShell may end a command at one. */
const CONTROL = /(?![\t\n])\p{Cc}/u;
/** What cmd.exe or PowerShell reads otherwise than a POSIX shell, such as `'`, which quotes nothing in cmd.exe. */
const WINDOWS_SPECIAL = /['#^%!@{}$`\u2018-\u201e]|\\["&|;<>()\s]/;
/** A `$` that some shell expands although bash does not, such as zsh's `$=x`. One that ends a pattern is plain. */
const EXPANSION = /`|\$(?![\s|/)]|$)/;
const OPERATOR = /[;&|<>()]/;
const SEPARATORS = new Set(["|", "||", "&&", "&", ";"]);

export interface Word {
  /** Without its quotes and escapes, unless it is a pattern. */
  text: string;
  /** The shell makes something else of it: it has a glob, braces or a leading tilde. */
  isPattern: boolean;
}

export type Command = Word[];

class Unusable extends Error {}

function ensure(holds: boolean): asserts holds {
  if (!holds) throw new Unusable();
}

let parser: typeof Unbash | undefined;

/** A ruling cannot wait for an import, and most homes never need the parser. */
function parse(line: string): Unbash.ParsedScript {
  parser ??= createRequire(import.meta.url)("unbash") as typeof Unbash;
  return parser.parse(line);
}

function withoutEscapes(text: string): string {
  return text.replace(/\\./gs, (escaped) => (escaped === "\\\n" ? "" : "_"));
}

/** The parser is tolerant, so what it takes for plain text is checked once more. */
function ensureBare(text: string): void {
  const bare = withoutEscapes(text);
  ensure(!EXPANSION.test(bare) && !OPERATOR.test(bare) && !/["']/.test(bare));
}

/** Only the kinds of part that can run nothing, and that every shell ends at the same place, are let through. */
function isPatternPart(part: Unbash.WordPart, isLast: boolean): boolean {
  switch (part.type) {
    case "SingleQuoted":
      return false;
    case "DoubleQuoted":
      ensure(part.parts.every(({ type, text }) => type === "Literal" && !EXPANSION.test(withoutEscapes(text))));
      return false;
    case "Literal":
    case "Glob":
      ensureBare(isLast ? part.text : `${part.text}_`);
      return part.type === "Glob";
    default:
      // A range such as {Z..a} makes a backtick.
      ensure(part.type === "BraceExpansion" && /^[\w{},./:=+*-]+$/.test(part.text) && !part.text.includes(".."));
      return true;
  }
}

function wordOf(node: Unbash.Command["suffix"][number], isWindows: boolean): Word {
  ensure(node.type === "Word");
  const { text, value, parts } = node;
  if (!parts) ensureBare(text);
  const patterns = parts?.filter((part, index) => isPatternPart(part, index === parts.length - 1)) ?? [];
  // On Windows a backslash divides a path, so dropping it would name another program.
  const isPattern = patterns.length > 0 || text.startsWith("~") || (isWindows && text.includes("\\"));
  return { text: isPattern ? text : value, isPattern };
}

function commandsOf(node: Unbash.Statement["command"], line: string, isWindows: boolean): Command[] {
  if (node.type === "Command") {
    ensure(node.name !== undefined && node.prefix.length === 0);
    return [[node.name, ...node.suffix].map((word) => wordOf(word, isWindows))];
  }
  ensure(node.type === "AndOr" || (node.type === "Pipeline" && !node.operators.includes("|&")));
  const [first, ...rest] = node.commands.flatMap((inner) => commandsOf(inner, line, isWindows));
  ensure(first !== undefined);
  // Some shells have `time` as a program, so a rule must name it.
  const keywords = node.type === "Pipeline" ? node.prefixes.map(({ pos, end }) => line.slice(pos, end)) : [];
  return [[...keywords.flatMap((text) => text.split(/\s+/).map(plainWord)), ...first], ...rest];
}

function plainWord(text: string): Word {
  return { text, isPattern: false };
}

function isReadable(line: string, isWindows: boolean): boolean {
  return line.length <= MAX_LINE_LENGTH && !CONTROL.test(line) && !(isWindows && WINDOWS_SPECIAL.test(line));
}

/**
 * The commands of a shell line. Null unless it holds only plain commands and the operators between them: a
 * substitution, redirection, assignment, group, loop or function could do anything.
 */
export function commandsInLine(line: string, isWindows = process.platform === "win32"): Command[] | null {
  if (!isReadable(line, isWindows)) return null;
  try {
    const { commands, errors = [] } = parse(line);
    ensure(errors.length === 0);
    return commands.flatMap(({ command }) => commandsOf(command, line, isWindows));
  } catch (error) {
    if (error instanceof Unusable) return null;
    throw error;
  }
}

/** The same for a list of words. A server may run it as it is or join it into a line, so it must be plain both ways. */
export function commandsInWords(words: string[], isWindows = process.platform === "win32"): Command[] | null {
  if (!isReadable(words.join(" "), isWindows)) return null;
  const commands: Command[] = [[]];
  for (const word of words) {
    const command = commands.at(-1) as Command;
    if (SEPARATORS.has(word)) commands.push([]);
    else if (OPERATOR.test(word) || EXPANSION.test(word) || word.includes("\n")) return null;
    else if (command.length === 0 && /^\w+\+?=/.test(word)) return null;
    else command.push(plainWord(word));
  }
  return commands.some(({ length }) => length === 0) ? null : commands;
}

/** The inverse, for one command's first words. */
export function asLine(words: Word[]): string {
  const quoted = ({ text, isPattern }: Word): string =>
    isPattern || /^[\p{L}\p{N}_.,/:=+@%-]+$/u.test(text) ? text : `"${text.replace(/["\\$`]/g, "\\$&")}"`;
  return words.map(quoted).join(" ");
}
