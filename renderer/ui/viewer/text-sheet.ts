import { formatCount, plural } from "../../../shared/format.ts";
import type { Table } from "../../../shared/table/table.ts";
import { filterFor } from "./filter.ts";
import { between, isWithin, lastAtMost, type Piece, type Row, type Search, type Sheet } from "./sheet.ts";

/** Lines are wrapped by count, so that no row is long however long its line is. */
export class TextSheet implements Sheet {
  readonly #text: string;
  readonly #lineStarts = [0];
  /** The positions of the lines that a filter keeps. Null without one. */
  #kept: number[] | null = null;
  #rowStarts: number[] = [];
  #width = 0;
  #matches: { offsets: number[]; length: number } = { offsets: [], length: 0 };

  constructor(text: string) {
    this.#text = text;
    for (let at = text.indexOf("\n"); at >= 0 && at < text.length - 1; at = text.indexOf("\n", at + 1))
      this.#lineStarts.push(at + 1);
  }

  get count(): number {
    return this.#rowStarts.length;
  }

  get summary(): string {
    const share = this.#kept ? `${formatCount(this.#kept.length)} of ` : "";
    return this.#text === "" ? "Empty" : share + plural(this.#lineStarts.length, "line");
  }

  /** Where the text before `next` ends, without its line break. */
  #endBefore(next = this.#text.length): number {
    if (this.#text[next - 1] !== "\n") return next;
    return this.#text[next - 2] === "\r" ? next - 2 : next - 1;
  }

  #lineEnd(line: number): number {
    return this.#endBefore(this.#lineStarts[line + 1]);
  }

  #line(line: number): string {
    return this.#text.slice(this.#lineStarts[line], this.#lineEnd(line));
  }

  /** Where a row that starts here is full. */
  #wrapAfter(start: number): number {
    return start + this.#width + ((this.#text.codePointAt(start + this.#width - 1) ?? 0) > 0xffff ? 1 : 0);
  }

  #shownLines(): Iterable<number> {
    return this.#kept ?? this.#lineStarts.keys();
  }

  #wrap(): void {
    this.#rowStarts = [];
    if (this.#text === "") return;
    for (const line of this.#shownLines()) {
      const end = this.#lineEnd(line);
      let at = this.#lineStarts[line] ?? 0;
      do {
        this.#rowStarts.push(at);
        at = this.#wrapAfter(at);
      } while (at < end);
    }
  }

  fit(width: number): void {
    if (width === this.#width) return;
    this.#width = width;
    this.#wrap();
  }

  arrange(filter: string): void {
    const keeps = filterFor(filter);
    if (!keeps && !this.#kept) return;
    this.#kept = keeps && between(0, this.#lineStarts.length).filter((line) => keeps([this.#line(line)]));
    this.#wrap();
  }

  shownTable(): Table {
    const rows = Array.from(this.#shownLines(), (line) => [line + 1, this.#line(line)]);
    return { format: "lines", names: ["n", "line"], rows };
  }

  rowOf(number: number): number {
    return this.#rowStarts.indexOf(this.#lineStarts[number - 1] ?? -1);
  }

  #pieces(start: number, end: number, { pattern, current }: Search): Piece[] {
    const { offsets, length } = this.#matches;
    const pieces: Piece[] = [];
    let at = start;
    const add = (to: number, mark?: Piece["mark"]): void => {
      if (to > at) pieces.push({ text: this.#text.slice(at, to), mark });
      at = Math.max(at, to);
    };
    for (let index = lastAtMost(offsets, start); pattern && (offsets[index] ?? end) < end; index++) {
      const offset = offsets[index] ?? end;
      add(offset);
      add(Math.min(end, offset + length), offset === current ? "current" : "match");
    }
    add(end);
    return pieces;
  }

  rows(start: number, end: number, search: Search): Row[] {
    return between(start, end).map((row) => {
      const from = this.#rowStarts[row] ?? 0;
      const line = lastAtMost(this.#lineStarts, from);
      return {
        number: this.#lineStarts[line] === from ? line + 1 : undefined,
        isCited: isWithin(line + 1, search.cited),
        cells: [this.#pieces(from, Math.min(this.#wrapAfter(from), this.#lineEnd(line)), search)],
      };
    });
  }

  /** They are kept for drawing, since a match may run from one row into the next. */
  places(pattern: RegExp): number[] {
    this.#matches = { offsets: [], length: 0 };
    const kept = this.#kept && new Set(this.#kept);
    for (const match of this.#text.matchAll(pattern)) {
      if (kept && !kept.has(lastAtMost(this.#lineStarts, match.index))) continue;
      this.#matches.offsets.push(match.index);
      this.#matches.length = match[0].length;
    }
    return this.#matches.offsets;
  }

  reveal(offset: number): number {
    return lastAtMost(this.#rowStarts, offset);
  }
}
