export interface CommandLine {
  command: string;
  args: string[];
  env: Record<string, string>;
}

const WORD = /(?:"[^"]*"|'[^']*'|\$\{[^}]*\}|\\ |\S)+/g;
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

/**
 * Splits a command line as a README shows it. This is not a shell: backslashes stay, for Windows paths,
 * and so does a bare `$`.
 */
export function splitCommandLine(line: string): CommandLine {
  const quoted = line.replace(/\s\\\r?\n/g, " ").match(WORD) ?? [];
  const operator = quoted.find((word) => /^(&&|\|\|?|;|\d?>>?|<)$/.test(word));
  if (operator) throw new Error(`"${operator}" needs a shell. Write the command as sh -c "…".`);
  const words = quoted.map((word) => word.replace(/"([^"]*)"|'([^']*)'|\\( )/g, "$1$2$3"));
  const commandAt = words.findIndex((word) => !ASSIGNMENT.test(word));
  const [command, ...args] = commandAt < 0 ? [] : words.slice(commandAt);
  if (!command) throw new Error("The command line names no program.");
  const env = Object.fromEntries(words.slice(0, commandAt).map((word) => word.match(ASSIGNMENT)?.slice(1) ?? []));
  return { command, args, env };
}

export function joinCommandLine(words: string[]): string {
  const quote = (word: string): string => (word.includes('"') ? `'${word}'` : `"${word}"`);
  return words.map((word) => (/^[^\s"']+$/.test(word) ? word : quote(word))).join(" ");
}
