const NEWLINE = 10;
const EDGE_BYTES = 200;

interface LineHandlers {
  onLine(line: string): void;
  /** A line past the limit is not kept, only its two ends. */
  onOversized(start: string, end: string): void;
}

/** Splits a stream into lines within bounded memory, which `readline` does not offer. */
export class LineSplitter {
  readonly #limit: number;
  readonly #handlers: LineHandlers;
  #pieces: Buffer[] = [];
  #length = 0;

  constructor(limit: number, handlers: LineHandlers) {
    this.#limit = limit;
    this.#handlers = handlers;
  }

  push(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      this.#keep(chunk.subarray(start, end));
      this.flush();
      start = end + 1;
    }
    this.#keep(chunk.subarray(start));
  }

  #keep(piece: Buffer): void {
    this.#pieces.push(piece);
    this.#length += piece.length;
    if (this.#length <= this.#limit) return;
    const kept = Buffer.concat(this.#pieces);
    this.#pieces = [Buffer.from(kept.subarray(0, EDGE_BYTES)), Buffer.from(kept.subarray(-EDGE_BYTES))];
  }

  flush(): void {
    const [pieces, length] = [this.#pieces, this.#length];
    [this.#pieces, this.#length] = [[], 0];
    const line = length > this.#limit ? null : Buffer.concat(pieces).toString().trimEnd();
    if (line === null) this.#handlers.onOversized(String(pieces[0]), String(pieces[1]));
    else if (line) this.#handlers.onLine(line);
  }
}
