import { asLine, type Command } from "../policy/shell.ts";

function words(text: string): Set<string> {
  return new Set(text.split(" "));
}

/** Their arguments only say what to look at or to test. */
const WHOLE_PROGRAMS = words("ls cat head tail wc pwd echo grep diff stat which du df pytest jest vitest tsc eslint");
/** Whatever follows their first words can destroy, send or run anything, so no beginning is narrow. */
const OPEN_ENDED = words(
  "sudo doas su env xargs eval exec command time timeout nohup nice watch ssh scp rsync curl wget find sed awk " +
    "sh bash dash zsh fish pwsh powershell cmd rm rmdir mv cp dd tee chmod chown kill pkill psql mysql sqlite3",
);
/** The word after one of these says what is run. */
const LEADS_ON = words("run run-script exec x dlx -m -C compose container image stash remote worktree submodule");
/** Their commands have a noun and a verb, as in `gh pr list`. */
const TWO_LEVELS = words("gh glab aws az gcloud");

function lengthOfPrefix(texts: string[]): number {
  const [path = "", second = ""] = texts;
  const program = path.split(/[\\/]/).at(-1) ?? "";
  if (OPEN_ENDED.has(program)) return 0;
  if (WHOLE_PROGRAMS.has(program)) return 1;
  let length = TWO_LEVELS.has(program) ? 3 : second === "-C" ? 4 : 2;
  while (LEADS_ON.has(texts[length - 1] ?? "")) length++;
  // What an option takes cannot be told from what comes after it. A program alone would cover all that it can do.
  if (texts[length - 1]?.startsWith("-")) return texts.length;
  return texts.length < length && program === path ? 0 : length;
}

/** The first words of each command that say what it does, such as `npm test`. Undefined if one of them has none. */
export function prefixesOf(commands: Command[]): string[] | undefined {
  const prefixes = commands.map((command) => command.slice(0, lengthOfPrefix(command.map(({ text }) => text))));
  return prefixes.every(({ length }) => length > 0) ? [...new Set(prefixes.map(asLine))] : undefined;
}
