import type { Condition, Scalar } from "./trust.ts";

/** What a shell or another program would expand in a path. A rule takes all of it literally. */
export const PATH_PATTERN = /\*+|\?|\$?\{[^{}]*\}|\$\w+|%\w+%/g;
const STRAY_EDGE = /[\s"'’”\p{DI}](?:[\\/]|$)|[\\/]\s/u;

export function folderOf({ under }: { under: string }): string {
  return under.replace("${userHome}", "~");
}

/** Of a condition that lists them. */
export function valuesOf(condition: Condition): Scalar[] | undefined {
  return "oneOf" in condition ? condition.oneOf : "equals" in condition ? [condition.equals] : undefined;
}

function doubtAboutCommand(entry: string): string | undefined {
  const bare = entry.replace(/'[^']*'|"(?:[^"\\$`]|\\.)*"|\\./g, "_");
  if (/[;&|\n]|,\s/.test(bare)) return "takes one command to an entry. Write an entry for each";
  if (/[$`<>()"']|^\s*\w+=|(^|\s)#/.test(bare)) return "takes plain words, without a variable, redirection or comment";
  return bare.includes("*") ? "takes the first words of a command, so * is no wildcard there" : undefined;
}

/** Why a condition probably does not say what was meant. It continues a sentence that starts with its argument. */
export function doubtAbout(condition: Condition): string | undefined {
  if ("host" in condition) return /[,;|]/.test(condition.host) ? "takes one host. Write a rule for each" : undefined;
  if ("command" in condition) return condition.command.map(doubtAboutCommand).find(Boolean);
  if ("under" in condition) {
    if (folderOf(condition).search(PATH_PATTERN) >= 0) return "takes a folder alone, without a wildcard or a variable";
    if (/[,;|]\s*[/~]/.test(condition.under)) return "takes one folder. Write a rule for each";
    return STRAY_EDGE.test(condition.under)
      ? "has a folder whose name starts or ends with a space or quote"
      : undefined;
  }
  const values = valuesOf(condition) ?? [];
  // A star among words, as in SQL, is probably meant as it stands.
  const isPattern = values.some((value) => typeof value === "string" && value.includes("*") && !value.includes(" "));
  return isPattern ? "is compared as it is written, so * is no wildcard there" : undefined;
}
