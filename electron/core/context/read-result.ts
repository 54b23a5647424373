import type { Content } from "../../../shared/content.ts";
import { jsonOf } from "../../../shared/content-json.ts";
import { stripHidden } from "../../../shared/hidden-characters.ts";
import { nestsDeeperThan } from "../../../shared/json.ts";
import { MAX_NESTING } from "../base/limits.ts";
import { startOf } from "./abridge.ts";
import { citedLines, modelText } from "./content-text.ts";
import { findInText } from "./find-in-text.ts";
import { QueryError, queryJson } from "./json-query.ts";
import { shapeOf } from "./json-shape.ts";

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
export async function readResult(content: Content, asked: ResultQuery, budget: number): Promise<string> {
  const { query, find, context = DEFAULT_CONTEXT, offset = 0 } = asked;
  const text = query ? selection(content, query) : textOf(content);
  const room = budget - ROOM_FOR_NOTICE;
  if (!find) return page(text, offset, room);
  return findInText(text, { find, context, offset }, room, query ? () => undefined : citedLines(content));
}
