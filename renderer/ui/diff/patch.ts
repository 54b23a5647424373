import { type DiffLine, deadlineFromNow, replacement, wholeLine } from "./lines.ts";

const SEARCHED_CHARACTERS = 20_000;
/** Models often leave a hunk's numbers out, and some write the `*** Update File:` dialect. */
const HUNK =
  /^(@@ -\d+(,\d+)? \+\d+(,\d+)? @@.*|\+\+\+ .*\r?\n@@.*|\*\*\* (Add|Update) File: .*(\r?\n@@.*)?)\r?\n[-+ ]/m;
const OPENS_HUNK = /^(@@|\*\*\* (Add|Update) File: )/;

/** Whether a text is a unified diff, with or without some lines before it, such as a commit's message. */
export function isPatch(text: string): boolean {
  return HUNK.test(text.slice(0, SEARCHED_CHARACTERS));
}

/** Every line of a patch, in its order. A hunk's counts are not trusted, since models get them wrong. */
export function patchLines(patch: string): DiffLine[] {
  const deadline = deadlineFromNow();
  const texts = patch.replace(/\n$/, "").split("\n");
  const groups: DiffLine[][] = [];
  let [removed, added, isInHunk]: [string[], string[], boolean] = [[], [], false];
  const flush = (): void => {
    groups.push(replacement(removed, added, deadline));
    [removed, added] = [[], []];
  };
  for (const [index, text] of texts.entries()) {
    // Alone, `--- x` is the removal of an SQL comment.
    if (text.startsWith("--- ") && texts[index + 1]?.startsWith("+++ ") && texts[index + 2]?.startsWith("@@"))
      isInHunk = false;
    const sign = isInHunk ? (text[0] ?? " ") : "";
    if (sign === "-" && added.length > 0) flush();
    if (sign === "-" || sign === "+") {
      (sign === "-" ? removed : added).push(text.slice(1));
      continue;
    }
    flush();
    groups.push([sign === " " ? wholeLine("same", text.slice(1)) : wholeLine("heading", text)]);
    if (OPENS_HUNK.test(text)) isInHunk = true;
    else if (/^(diff |commit |Index: |```|\*\*\* End Patch)/.test(text)) isInHunk = false;
  }
  flush();
  return groups.flat();
}
