import type { Readable } from "node:stream";
import { SLICE_BYTES } from "./message-limit.ts";

const NEWLINE = 10;
const EDGE_BYTES = 200;

export interface LineLimit {
  add(piece: Uint8Array): void;
  /** Once it is set, it stays so. */
  readonly fault: string | undefined;
}

interface LineHandlers {
  newLimit(): LineLimit;
  onLine(line: string): void;
  /** A line with a fault is not kept, only its two ends. */
  onRefused(start: string, end: string, fault: string): void;
}

export function lengthLimit(maxBytes: number): LineLimit {
  let length = 0;
  return {
    add(piece) {
      length += piece.length;
    },
    get fault() {
      return length > maxBytes ? "The line is too long." : undefined;
    },
  };
}

/** Splits a stream into lines within bounded memory, which `readline` does not offer. */
export function readLines(stream: Readable, { newLimit, onLine, onRefused }: LineHandlers): void {
  let pieces: Buffer[] = [];
  let limit = newLimit();

  function keep(piece: Buffer): void {
    pieces.push(piece);
    limit.add(piece);
    if (!limit.fault) return;
    const kept = Buffer.concat(pieces);
    pieces = [Buffer.from(kept.subarray(0, EDGE_BYTES)), Buffer.from(kept.subarray(-EDGE_BYTES))];
  }

  function flush(): void {
    const [whole, { fault }] = [pieces, limit];
    [pieces, limit] = [[], newLimit()];
    const line = Buffer.concat(whole).toString().trimEnd();
    if (fault) onRefused(String(whole[0]), String(whole[1]), fault);
    else if (line) onLine(line);
  }

  stream.on("end", flush).on("data", (chunk: Buffer) => {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0 && start < SLICE_BYTES; end = chunk.indexOf(NEWLINE, start)) {
      keep(chunk.subarray(start, end));
      flush();
      start = end + 1;
    }
    if (start === 0) return keep(chunk);
    // Node would read up to 2 MiB of a flood before anything else had a turn.
    stream.pause();
    if (start < chunk.length) stream.unshift(chunk.subarray(start));
    setImmediate(() => stream.resume());
  });
}
