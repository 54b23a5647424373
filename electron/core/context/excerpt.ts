import type { Content, ContentRef } from "../../../shared/content.ts";
import { hidesText, stripHidden } from "../../../shared/hidden-characters.ts";
import type { StoredContent } from "../store/contents.ts";
import { newId } from "../store/database.ts";
import { contentText } from "./content-text.ts";
import { imagesFor } from "./images.ts";

const SHARE_OF_WINDOW = 0.15;
export const BYTES_PER_TOKEN = 3;
const MAX_BUDGET = 100_000;
const MIN_BUDGET = 1_500;
const PREVIEW_LENGTH = 160;

/** How many bytes of one result a model is sent at a time. Bytes follow tokens across scripts, unlike characters. */
export function resultBudget(contextWindow: number): number {
  return Math.max(MIN_BUDGET, Math.min(MAX_BUDGET, Math.floor(contextWindow * SHARE_OF_WINDOW * BYTES_PER_TOKEN)));
}

/** The longest start of `text` that fits `bytes`, in whole characters. */
export function startOf(text: string, bytes: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text.slice(0, bytes + 1), new Uint8Array(bytes)).read);
}

function endOf(text: string, bytes: number): string {
  const reversed = (part: string): string => [...part].reverse().join("");
  return reversed(startOf(reversed(text.slice(-bytes - 1)), bytes));
}

function shorten(id: string, text: string, budget: number): string {
  const start = startOf(text, Math.floor(budget * 0.6));
  const notice =
    `[Shortened: this has ${text.length} characters, and only its start and end are shown. ` +
    `Call read_result with id: "${id}" and either find (text to search for) or offset (${start.length} reads on).]`;
  return `${start}\n\n${notice}\n\n${endOf(text, Math.floor(budget * 0.2))}`;
}

export interface PreparedContent {
  ref: ContentRef;
  stored: StoredContent;
}

/** Keeps content whole, and fixes the part of it that the model is sent. */
export function prepareContent(content: Content, source: string | null, budget: number): PreparedContent {
  const id = newId();
  const original = contentText(content);
  const text = stripHidden(original);
  const whole = JSON.stringify(content);
  const shortened = Buffer.byteLength(text) > budget;
  const preview = text
    .slice(0, 10 * PREVIEW_LENGTH)
    .replace(/\s+/g, " ")
    .trim()
    .slice(0, PREVIEW_LENGTH)
    .toWellFormed();
  const hasMedia = content.blocks.some(({ type }) => type === "image" || type === "audio");
  return {
    ref: { id, bytes: Buffer.byteLength(whole), preview, shortened, hasMedia, hasHidden: hidesText(original) },
    stored: {
      id,
      source,
      whole,
      excerpt: [{ type: "text", text: shortened ? shorten(id, text, budget) : text }, ...imagesFor(content)],
    },
  };
}
