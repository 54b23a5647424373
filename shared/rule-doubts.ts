import type { Condition } from "./trust.ts";

/** What a shell or another program would expand in a path. A rule takes all of it literally. */
export const PATH_PATTERN = /\*+|\?|\$?\{[^{}]*\}|\$\w+|%\w+%/g;
const STRAY_EDGE = /[\s"'’”\p{DI}](?:[\\/]|$)|[\\/]\s/u;

export function folderOf({ under }: { under: string }): string {
  return under.replace("${userHome}", "~");
}

/** Why a condition probably does not say what was meant. It continues a sentence that starts with its argument. */
export function doubtAbout(condition: Condition): string | undefined {
  if ("host" in condition) return /[,;|]/.test(condition.host) ? "takes one host. Write a rule for each" : undefined;
  if ("under" in condition) {
    if (folderOf(condition).search(PATH_PATTERN) >= 0) return "takes a folder alone, without a wildcard or a variable";
    if (/[,;|]\s*[/~]/.test(condition.under)) return "takes one folder. Write a rule for each";
    return STRAY_EDGE.test(condition.under)
      ? "has a folder whose name starts or ends with a space or quote"
      : undefined;
  }
  const values = "oneOf" in condition ? condition.oneOf : [condition.equals];
  // A star among words, as in SQL, is probably meant as it stands.
  const isPattern = values.some((value) => typeof value === "string" && value.includes("*") && !value.includes(" "));
  return isPattern ? "is compared as it is written, so * is no wildcard there" : undefined;
}
