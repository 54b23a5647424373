import type { Json } from "../../../shared/json.ts";
import { isJsonNumber, numberText } from "../../../shared/numbers.ts";
import { wildcard } from "../base/wildcard.ts";
import { type Fit, fitOfAll } from "./fit.ts";
import { memoize } from "./memo.ts";
import { plainly } from "./names.ts";
import { type Command, commandsInLine, commandsInWords, type Word } from "./shell.ts";

/** Arguments in which a list is one command's words. In any other, such as `commands`, each element is a line. */
const TAKES_WORDS = /(command|cmd|argv|args|arguments|words)$/i;
/** What they run may come from a file, a pipe or a text in which anything can hide. */
const SHELLS = new Set(["sh", "bash", "dash", "ash", "ksh", "zsh", "fish", "csh", "cmd", "pwsh", "powershell", "eval"]);

/** A command as a reader would skim it: the names in it without their paths, and the initials of its options. */
interface Outline {
  names: string[];
  letters: Set<string>;
}

function outlineOf(texts: string[]): Outline {
  const tokens = texts.flatMap((text) => plainly(text).split(/[\s;&|<>()`=,]+/));
  const outline: Outline = { names: [], letters: new Set() };
  for (const token of tokens.map((it) => it.replace(/["']|^\$/g, ""))) {
    if (token.startsWith("-")) {
      for (const letter of token.startsWith("--") ? token.slice(2, 3) : token.slice(1)) outline.letters.add(letter);
    } else if (token !== "") {
      const name = token.split(/[\\/]/).findLast(Boolean) ?? token;
      outline.names.push(name.replace(/\.(exe|cmd|bat)$/, ""));
    }
  }
  return outline;
}

/** What an argument would run. */
export interface Runs {
  /** Null when it is unusable. */
  commands: Command[] | null;
  /** Of each command, and of a list's elements taken together. */
  outlines(): Outline[];
}

/** `/bin/r?` and `r{m,}` may come to `rm`. A lone star would come to every name, so it is left out. */
function skimmed({ text, isPattern }: Word): string {
  return isPattern
    ? text.replace(/(^|\/)\*+$/, "").replace(/\?|\[[^[\]]*\]|\{[^{}]*\}/g, "*")
    : text.replaceAll("*", "");
}

/** `value` is a line, or a list of words or lines. */
export function runsOf(name: string, value: Json): Runs {
  const texts = [value].flat().map((it) => (isJsonNumber(it) ? numberText(it) : it));
  if (!texts.every((it) => typeof it === "string")) return { commands: null, outlines: () => [] };
  const isWords = Array.isArray(value) && TAKES_WORDS.test(name) && !/\s/.test(texts[0] ?? "");
  const lines = isWords ? [commandsInWords(texts)] : texts.map((line) => commandsInLine(line));
  const commands = lines.every((line) => line !== null) ? lines.flat() : null;
  const whole = Array.isArray(value) && !isWords ? [commands?.flat() ?? []] : [];
  let outlines: Outline[] | undefined;
  return {
    commands,
    outlines: () => (outlines ??= [...(commands ?? []), ...whole].map((words) => outlineOf(words.map(skimmed)))),
  };
}

/** Null for an entry that is not one plain command, which no line begins with. */
export function wordsOfEntry(entry: string): Command | null {
  const [command, ...others] = commandsInLine(entry) ?? [];
  return command && others.length === 0 ? command : null;
}

function isSame(a: Word, b: Word | undefined): boolean {
  return a.text === b?.text && a.isPattern === b.isPattern;
}

export function beginsWith(command: Command, entry: Command): boolean {
  return entry.every((word, index) => isSame(word, command[index]));
}

/** The rest of the entry's words may come from a pattern, or from another argument such as `args`. */
function mayBeginWith(command: Command, entry: Command): boolean {
  const parting = entry.findIndex((word, index) => !isSame(word, command[index]));
  const word = command[parting];
  return !word || (word.isPattern && !/^~[^*?[{]*$/.test(word.text));
}

/** Whether a command has the entry's names in their order and its options anywhere, as `sudo /bin/rm -f -r` has `rm -rf`. */
function resemblance(entry: string): (outline: Outline) => boolean {
  // Other hosts write `rm:*` and `rm *` for what is `rm` here.
  const { names, letters } = outlineOf([entry.replace(/:\*|\s\*(?=\s|$)/g, " ")]);
  const tests = names.map((name) => {
    const fits = wildcard(name);
    return (found: string) => fits(found) || (found.includes("*") && wildcard(found)(name));
  });
  return (outline) =>
    outline.letters.isSupersetOf(letters) &&
    outline.names.reduce((count, name) => count + Number(tests[count]?.(name) ?? false), 0) === tests.length;
}

/** The entries are read when a call first needs them. */
export function commandFit(entries: string[], isStrict: boolean): (runs: Runs) => Fit {
  const read = memoize((all: string[]) => all.map(wordsOfEntry).filter((it) => it !== null));
  const resemblances = memoize((all: string[]) =>
    all.flatMap((entry) => entry.split(/[,;&|\n]/).filter((it) => it.trim())).map(resemblance),
  );
  return ({ commands, outlines }) => {
    if (!commands) return "doubtful";
    const fit = fitOfAll(commands, (command) => (read(entries).some((it) => beginsWith(command, it)) ? "yes" : "no"));
    if (isStrict || fit !== "no") return fit;
    const isNear =
      commands.some((command) => read(entries).some((entry) => mayBeginWith(command, entry))) ||
      outlines().some(
        (it) => it.names.some((name) => SHELLS.has(name)) || resemblances(entries).some((resembles) => resembles(it)),
      );
    return isNear ? "nearly" : "no";
  };
}
