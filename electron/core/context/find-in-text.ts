import { yieldToEventLoop } from "../base/slices.ts";
import { startOf } from "./abridge.ts";
import { countLines } from "./content-text.ts";

const AROUND_MATCH = 200;
const MOST_PASSAGES = 20;
const PAGE_BYTES = 8_000;
const MATCHES_AT_ONCE = 100_000;

interface Search {
  find: string;
  /** Lines to show on each side. */
  context: number;
  offset: number;
}

async function total(text: string, pattern: RegExp): Promise<string | undefined> {
  let [matches, lines, lineEnd] = [0, 0, -1];
  while (pattern.test(text)) {
    if (pattern.lastIndex > lineEnd) {
      lines++;
      lineEnd = text.indexOf("\n", pattern.lastIndex - 1) + 1 || text.length;
    }
    if (++matches % MATCHES_AT_ONCE === 0) await yieldToEventLoop();
  }
  if (matches === 0) return undefined;
  return `${matches} ${matches === 1 ? "match" : "matches"} in all, on ${lines} ${lines === 1 ? "line" : "lines"}.`;
}

/** The total, and one page of passages within `room` bytes. `cited` gives the number by which a line is cited, if any. */
export async function findInText(
  text: string,
  { find, context, offset }: Search,
  room: number,
  cited: (line: number) => number | undefined,
): Promise<string> {
  const pattern = new RegExp(RegExp.escape(find), "giu");
  const heading = await total(text, pattern);
  if (!heading) return "[No line holds that text.]";
  pattern.lastIndex = offset;
  // One line may be megabytes of JSON, so only the match's surroundings are looked at.
  const reach = Math.min(AROUND_MATCH * (context + 1), Math.floor(room / 8));
  const passages: string[] = [];
  let [used, shownUpTo, line, countedUpTo] = [0, 0, 1, 0];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    line += countLines(text.slice(countedUpTo, match.index)) - 1;
    countedUpTo = match.index;
    const before = text
      .slice(Math.max(shownUpTo, match.index - reach), match.index)
      .split("\n")
      .slice(-context - 1)
      .join("\n");
    const after = text
      .slice(pattern.lastIndex, pattern.lastIndex + reach)
      .split("\n", context + 1)
      .join("\n");
    const place = `[${cited(line) ? `Match on line ${cited(line)}, shown from` : "From"} offset ${match.index - before.length}]`;
    const passage = startOf(`${place}\n${before}${match[0]}${after}`.toWellFormed(), room);
    used += Buffer.byteLength(passage) + 1;
    if (passages.length === MOST_PASSAGES || (passages.length > 0 && used > Math.min(room, PAGE_BYTES)))
      return [`[${heading} Only some are shown. Search on with offset: ${match.index}.]`, ...passages].join("\n");
    passages.push(passage);
    shownUpTo = pattern.lastIndex + after.length;
    // A match that the passage cuts in half must still be found.
    pattern.lastIndex = Math.max(pattern.lastIndex, shownUpTo - find.length + 1);
  }
  return [`[${heading}${passages.length === 0 ? " None is after that offset." : ""}]`, ...passages].join("\n");
}
