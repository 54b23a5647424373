import { plural } from "../../../shared/format.ts";
import { between, lastAtMost, type Piece, type Row, type Search, type Sheet } from "./sheet.ts";

/** Lines are wrapped by count, so that no row is long however long its line is. */
export class TextSheet implements Sheet {
  readonly #text: string;
  readonly #lineStarts = [0];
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
    return this.#text === "" ? "Empty" : plural(this.#lineStarts.length, "line");
  }

  /** Where the text before `next` ends, without its line break. */
  #endBefore(next = this.#text.length): number {
    if (this.#text[next - 1] !== "\n") return next;
    return this.#text[next - 2] === "\r" ? next - 2 : next - 1;
  }

  fit(width: number): void {
    if (width === this.#width) return;
    this.#width = width;
    this.#rowStarts = [];
    this.#lineStarts.forEach((start, line) => {
      const end = this.#endBefore(this.#lineStarts[line + 1]);
      let at = start;
      do {
        this.#rowStarts.push(at);
        at += (this.#text.codePointAt(at + width - 1) ?? 0) > 0xffff ? width + 1 : width;
      } while (at < end);
    });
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
        cells: [this.#pieces(from, this.#endBefore(this.#rowStarts[row + 1]), search)],
      };
    });
  }

  /** They are kept for drawing, since a match may run from one row into the next. */
  places(pattern: RegExp): number[] {
    this.#matches = { offsets: [], length: 0 };
    for (const match of this.#text.matchAll(pattern)) {
      this.#matches.offsets.push(match.index);
      this.#matches.length = match[0].length;
    }
    return this.#matches.offsets;
  }

  reveal(offset: number): number {
    return lastAtMost(this.#rowStarts, offset);
  }
}
