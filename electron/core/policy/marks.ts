import { isContainer, type Json } from "../../../shared/json.ts";
import { isJsonNumber, numberText } from "../../../shared/numbers.ts";
import type { Mark } from "../../../shared/trust.ts";

// Long enough that two texts seldom share a phrase by chance.
const PHRASE_LENGTH = 20;
const MAX_ARGUMENT_TEXT = 200_000;
const MAX_MARKS = 200;
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{N}_]+(?:[.@-][\p{L}\p{N}_]+)*/gu;

interface Piece {
  key: string;
  start: number;
  end: number;
}

/** A word that is no ordinary word: an id, a number, an address, a key. */
function isDistinctive(word: string): boolean {
  return word.length >= 14 || (word.length >= 4 && /[\p{N}_@]/u.test(word));
}

/** The distinctive words of a text, and the phrases that start and end with each word. */
function* piecesOf(text: string): Generator<Piece> {
  const piece = (start: number, end: number): Piece => ({ key: text.slice(start, end).toLowerCase(), start, end });
  for (const { 0: word, index: start } of text.matchAll(WORD)) {
    const end = start + word.length;
    if (isDistinctive(word)) yield piece(start, end);
    if (start + PHRASE_LENGTH <= text.length) yield piece(start, start + PHRASE_LENGTH);
    if (end >= PHRASE_LENGTH) yield piece(end - PHRASE_LENGTH, end);
  }
}

function textsIn(value: Json): string[] {
  if (typeof value === "string") return [value];
  if (isJsonNumber(value)) return [numberText(value)];
  return isContainer(value) ? Object.values(value).flatMap(textsIn) : [];
}

/** Joins the pieces that touch, and gives the text of each stretch. */
function stretches(text: string, pieces: Piece[]): string[] {
  const spans: { start: number; end: number }[] = [];
  for (const { start, end } of pieces.toSorted((a, b) => a.start - b.start)) {
    const last = spans.at(-1);
    if (last && start <= last.end + 1) last.end = Math.max(last.end, end);
    else spans.push({ start, end });
  }
  return spans.map(({ start, end }) => text.slice(start, end).trim());
}

/**
 * Finds the text in each call's arguments that was copied from `foreign` content. What is also in the `familiar` texts,
 * which the person wrote or the call's own server gave, is no news to anyone. Reworded or encoded text is not found.
 */
export function findMarks(calls: Json[], foreign: { source: string; text: string }[], familiar: string[]): Mark[][] {
  const ofCalls = calls.map((values) => {
    let room = MAX_ARGUMENT_TEXT;
    return textsIn(values).map((whole) => {
      const text = whole.slice(0, room);
      room -= text.length;
      return { text, pieces: [...piecesOf(text)] };
    });
  });
  const wanted = new Set(ofCalls.flat().flatMap(({ pieces }) => pieces.map(({ key }) => key)));
  for (const text of familiar) for (const { key } of piecesOf(text)) wanted.delete(key);

  const bySource = [...Map.groupBy(foreign, ({ source }) => source)].map(([source, contents]) => {
    const found = new Set<string>();
    for (const { text } of contents) for (const { key } of piecesOf(text)) if (wanted.has(key)) found.add(key);
    return { source, found };
  });
  return ofCalls.map((argumentTexts) => {
    const marks = bySource.flatMap(({ source, found }) => {
      const copied = argumentTexts.flatMap(({ text, pieces }) =>
        stretches(
          text,
          pieces.filter(({ key }) => found.has(key)),
        ),
      );
      return [...new Set(copied)].map((text) => ({ text, source }));
    });
    return marks.slice(0, MAX_MARKS);
  });
}
