import { diffArrays } from "diff";

// Past this, the rest is marked by whole lines. That is coarser, and still true.
const TIME_LIMIT_MS = 500;
const LONGEST_WORD_DIFF = 200_000;
/** Below this share of common text, word marks are confetti. */
const LEAST_LIKENESS = 0.3;
const TOKEN = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{M}\p{N}_]+| +|\t+|./gsu;

export interface Piece {
  text: string;
  isChanged: boolean;
}

export interface DiffLine {
  /** A `heading` is what a patch says around its changes. */
  kind: "same" | "added" | "removed" | "heading";
  pieces: Piece[];
  /** It stands for the line break that ends only one of the two texts. */
  isFinalBreak?: boolean;
}

export function wholeLine(kind: DiffLine["kind"], text: string): DiffLine {
  return { kind, pieces: [{ text, isChanged: kind === "added" || kind === "removed" }] };
}

export function deadlineFromNow(): number {
  return Date.now() + TIME_LIMIT_MS;
}

/** Joins neighbours of one kind, and changed words with the space between them. */
function joined(pieces: Piece[]): Piece[] {
  const result: Piece[] = [];
  for (const [index, piece] of pieces.entries()) {
    const last = result.at(-1);
    const isChanged = piece.isChanged || Boolean(piece.text === " " && last?.isChanged && pieces[index + 1]?.isChanged);
    if (last?.isChanged === isChanged) last.text += piece.text;
    else result.push({ text: piece.text, isChanged });
  }
  return result;
}

function cutIntoLines(kind: DiffLine["kind"], pieces: Piece[]): DiffLine[] {
  const lines: Piece[][] = [[]];
  for (const { text: whole, isChanged } of joined(pieces)) {
    for (const [index, text] of whole.split("\n").entries()) {
      if (index > 0) lines.push([]);
      if (text) lines.at(-1)?.push({ text, isChanged });
    }
  }
  return lines.map((pieces) => ({ kind, pieces }));
}

/** Lines that were replaced by others, with the words that differ marked. */
export function replacement(removed: string[], added: string[], deadline: number): DiffLine[] {
  const whole = (): DiffLine[] => [
    ...removed.map((text) => wholeLine("removed", text)),
    ...added.map((text) => wholeLine("added", text)),
  ];
  const [before, after, timeout] = [removed.join("\n"), added.join("\n"), deadline - Date.now()];
  if (!before || !after || timeout <= 0 || before.length + after.length > LONGEST_WORD_DIFF) return whole();
  const changes = diffArrays(before.match(TOKEN) ?? [], after.match(TOKEN) ?? [], { timeout });
  if (!changes) return whole();
  const parts = changes.map((it) => ({ ...it, text: it.value.join(""), isChanged: it.added || it.removed }));
  const ink = (text: string): number => text.replace(/\s/g, "").length;
  const common = parts.reduce((sum, { text, isChanged }) => sum + (isChanged ? 0 : ink(text)), 0);
  if (common < LEAST_LIKENESS * Math.min(ink(before), ink(after))) return whole();
  const [old, now] = [parts.filter((it) => !it.added), parts.filter((it) => !it.removed)];
  return [...cutIntoLines("removed", old), ...cutIntoLines("added", now)];
}

function linesOf(text: string): string[] {
  return text ? text.replace(/\n$/, "").split("\n") : [];
}

/** Every line of both texts. A carriage return stays in its line, unless every line of both ends with one. */
export function diffLines(before: string, after: string): DiffLine[] {
  const deadline = deadlineFromNow();
  const isCrLf = !/(?<!\r)\n/.test(before) && !/(?<!\r)\n/.test(after);
  const split = (text: string): string[] => linesOf(isCrLf ? text.replaceAll("\r\n", "\n") : text);
  const [old, now] = [split(before), split(after)];
  const changes = diffArrays(old, now, { timeout: TIME_LIMIT_MS }) ?? [
    { added: false, removed: true, value: old },
    { added: true, removed: false, value: now },
  ];
  const lines = changes.flatMap(({ added, removed, value }, index) => {
    const [previous, next] = [changes[index - 1], changes[index + 1]];
    if (removed) return replacement(value, next?.added ? next.value : [], deadline);
    if (added && previous?.removed) return [];
    return value.map((text) => wholeLine(added ? "added" : "same", text));
  });
  if (before && after && before.endsWith("\n") !== after.endsWith("\n"))
    lines.push({ kind: after.endsWith("\n") ? "added" : "removed", pieces: [], isFinalBreak: true });
  return lines;
}
