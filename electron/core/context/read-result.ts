import type { Content } from "../../../shared/content.ts";
import { jsonOf } from "../../../shared/content-json.ts";
import { stripHidden } from "../../../shared/hidden-characters.ts";
import { nestsDeeperThan } from "../../../shared/json.ts";
import { MAX_NESTING } from "../base/limits.ts";
import { startOf } from "./abridge.ts";
import { modelText } from "./content-text.ts";
import { QueryError, queryJson } from "./json-query.ts";
import { shapeOf } from "./json-shape.ts";

const AROUND_MATCH = 200;
const DEFAULT_CONTEXT = 1;
const ROOM_FOR_NOTICE = 200;

export interface ResultQuery {
  find?: string;
  context?: number;
  query?: string;
  offset?: number;
}

const texts = new WeakMap<Content, string>();

function textOf(content: Content): string {
  const text = texts.get(content) ?? modelText(content);
  texts.set(content, text);
  return text;
}

function page(text: string, offset: number, room: number): string {
  const shown = startOf(text.slice(offset, offset + room + 1), room);
  const end = offset + shown.length;
  return `${shown}\n[${end < text.length ? `Up to character ${end} of ${text.length}. Read on with offset: ${end}.` : "The end."}]`;
}

function matches(
  text: string,
  { find = "", context = DEFAULT_CONTEXT, offset = 0 }: ResultQuery,
  room: number,
): string {
  const pattern = new RegExp(RegExp.escape(find), "giu");
  pattern.lastIndex = offset;
  // One line may be megabytes of JSON, so only the match's surroundings are looked at.
  const reach = Math.min(AROUND_MATCH * (context + 1), Math.floor(room / 8));
  const passages: string[] = [];
  let [used, shownUpTo] = [0, 0];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const before = text
      .slice(Math.max(shownUpTo, match.index - reach), match.index)
      .split("\n")
      .slice(-context - 1)
      .join("\n");
    const after = text
      .slice(pattern.lastIndex, pattern.lastIndex + reach)
      .split("\n", context + 1)
      .join("\n");
    const passage = startOf(`offset ${match.index - before.length}: ${before}${match[0]}${after}`.toWellFormed(), room);
    used += Buffer.byteLength(passage) + 1;
    if (used > room + 1)
      return `${passages.join("\n")}\n[There are more matches. Search on with offset: ${match.index}.]`;
    passages.push(passage);
    shownUpTo = pattern.lastIndex + after.length;
    // A match that the passage cuts in half must still be found.
    pattern.lastIndex = Math.max(pattern.lastIndex, shownUpTo - find.length + 1);
  }
  return passages.length > 0 ? passages.join("\n") : "[No line holds that text.]";
}

/** One value to a line, so that `find` and `offset` work on the answer too. */
function selection(content: Content, query: string): string {
  const root = jsonOf(content);
  if (root === undefined || nestsDeeperThan(root, MAX_NESTING))
    throw new QueryError("This result is not JSON that can be queried. Use find or offset.");
  const values = queryJson(root, query);
  const heading =
    values.length > 0 ? `[Values found: ${values.length}]` : `[Nothing is there. The shape is ${shapeOf(root)}]`;
  return stripHidden([heading, ...values.map((value) => JSON.stringify(value))].join("\n"));
}

/** Answers `read_result` within `budget` bytes. */
export function readResult(content: Content, query: ResultQuery, budget: number): string {
  const text = query.query ? selection(content, query.query) : textOf(content);
  const room = budget - ROOM_FOR_NOTICE;
  return query.find ? matches(text, query, room) : page(text, query.offset ?? 0, room);
}
