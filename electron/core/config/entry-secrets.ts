import { isDeepStrictEqual } from "node:util";
import { Masker, MIN_SECRET_LENGTH } from "../base/masker.ts";
import { couldBeOrdinary, namedArgument, type Suspect, suspectsIn } from "../base/recognise-secrets.ts";
import { joinCommandLine, splitCommandLine } from "./command-line.ts";
import { type Entry, transportOf } from "./server-entry.ts";
import { isLiteralPart } from "./variables.ts";

/** A value that is written out in an entry and may be a secret. */
export interface WrittenValue extends Suspect {
  /** The field that holds it, and its key or index there. */
  path: [field: string, key?: string | number];
  /** Nothing names it as a secret. It only looks random. */
  isUnnamed?: true;
}

function splice(text: string, { start, value }: Suspect, replacement: string): string {
  return text.slice(0, start) + replacement + text.slice(start + value.length);
}

function inArgument(arg: string, previous: string | undefined): Suspect[] {
  const [name, text] = namedArgument(arg, previous);
  return suspectsIn(name, text).map((it) => ({ ...it, start: arg.length - text.length + it.start }));
}

function wordsOf(line: string): string[] {
  try {
    const { env, command, args } = splitCommandLine(line);
    return [...Object.entries(env).map((pair) => pair.join("=")), command, ...args];
  } catch {
    // The empty word tells these from the words of a line that can be run.
    return ["", ...line.split(/\s+/)];
  }
}

/** Quotes shift a word's place in the line, so each occurrence is tried until one changes that word alone. */
function inCommandLine(line: string): Suspect[] {
  const words = wordsOf(line);
  return words.flatMap((word, index) =>
    inArgument(word, words[index - 1]).flatMap((found) => {
      const wanted = words.with(index, splice(word, found, "${x}"));
      for (let start = line.indexOf(found.value); found.value && start >= 0; ) {
        if (isDeepStrictEqual(wordsOf(splice(line, { ...found, start }, "${x}")), wanted)) return [{ ...found, start }];
        start = line.indexOf(found.value, start + 1);
      }
      return [];
    }),
  );
}

/** In the order of the fields. A reference to a variable is none. */
export function writtenValues({ command = "", args, env, headers, url = "", oauth = {} }: Entry): WrittenValue[] {
  const at = (path: WrittenValue["path"], text: string, found: Omit<WrittenValue, "path">[]): WrittenValue[] =>
    found
      .filter(({ value, start }) => value.length >= MIN_SECRET_LENGTH && isLiteralPart(text, start, value.length))
      .map((it) => ({ ...it, path }));
  const named = (field: string, values: Record<string, string>): WrittenValue[] =>
    Object.entries(values).flatMap(([name, value]) => {
      const found = suspectsIn(name, value);
      const unnamed = { name, value, start: 0, isPassword: false, isSecret: false, isUnnamed: true } as const;
      return at([field, name], value, found.length > 0 || couldBeOrdinary(value) ? found : [unnamed]);
    });
  return [
    ...named("env", env),
    ...named("headers", headers),
    ...at(["url"], url, suspectsIn("url", url)),
    ...named("oauth", { clientSecret: oauth.clientSecret ?? "", privateKey: oauth.privateKey ?? "" }),
    ...at(["command"], command, inCommandLine(command)),
    ...args.flatMap((arg, index) => at(["args", index], arg, inArgument(arg, args[index - 1]))),
  ];
}

/** Replaces by place and not by value, since a password may equal the name of its user or its database. */
export function withValuesReplaced(entry: Entry, replacements: [WrittenValue, string][]): Entry {
  const copy = structuredClone(entry);
  for (const [found, replacement] of replacements.toSorted(([a], [b]) => b.start - a.start)) {
    const [field, key] = found.path;
    const holder = (key === undefined ? copy : copy[field as keyof Entry]) as Record<string, string>;
    holder[key ?? field] = splice(holder[key ?? field] ?? "", found, replacement);
  }
  return copy;
}

/** Whatever an entry names as a secret, or nearly. None of it is copied to the database. */
export function literalSecrets(entry: Entry): string[] {
  return [...new Set(writtenValues(entry).flatMap(({ value, isUnnamed }) => (isUnnamed ? [] : [value])))];
}

/** For showing. A key is masked wherever it stands, and a password that is a word only in its own place. */
export function withSecretsHidden(entry: Entry): Entry {
  const secrets = writtenValues(entry).filter(
    ({ isSecret, isUnnamed, value }) => isSecret || !(isUnnamed || couldBeOrdinary(value)),
  );
  if (secrets.length === 0) return entry;
  const keys = secrets.map(({ value }) => value).filter((value) => !couldBeOrdinary(value));
  return Masker.strict(keys).maskAll(
    withValuesReplaced(
      entry,
      secrets.map((it) => [it, "[secret]"]),
    ),
  );
}

/** The whole command line or address, as written but for its secrets. */
export function describeTarget(entry: Entry): string {
  const { command, args, url = "" } = withSecretsHidden(entry);
  return (transportOf(entry) === "stdio" ? `${command} ${joinCommandLine(args)}` : url).trim();
}
