import { Masker, secretsAmong, secretsInArguments } from "../masker.ts";
import { joinCommandLine } from "./command-line.ts";
import { type Entry, transportOf } from "./server-entry.ts";

/** Values written out in an entry that look secret. A reference to a variable is none. */
export function literalSecrets({ command = "", args, env, headers, url = "", oauth }: Entry): string[] {
  const query = Object.fromEntries(
    Array.from(url.matchAll(/[?&]([^=&]+)=([^&#]+)/g), ([, name, value]) => [name, value]),
  );
  const found = [
    ...[env, headers, query, { url, secret: oauth?.clientSecret, key: oauth?.privateKey }].flatMap(secretsAmong),
    ...secretsInArguments([...command.split(/\s+/), ...args]),
  ];
  return [...new Set(found)].filter((value) => value.length >= 6 && !value.includes("${"));
}

export function maskerFor(entry: Entry): Masker {
  const masker = new Masker();
  for (const secret of literalSecrets(entry)) masker.add(secret);
  return masker;
}

/** The whole command line or address, as written but for its secrets. */
export function describeTarget(entry: Entry): string {
  const written =
    transportOf(entry) === "stdio" ? `${entry.command} ${joinCommandLine(entry.args)}` : (entry.url ?? "");
  return maskerFor(entry).mask(written.trim());
}
