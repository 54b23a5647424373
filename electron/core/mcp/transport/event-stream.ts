import { MessageLimit } from "./message-limit.ts";

const [LF, CR, COLON] = [0x0a, 0x0d, 0x3a];
const EDGE_BYTES = 400;

interface EventHandlers {
  /** The event's lines, each ended by a line feed, and the empty line after them. */
  onEvent(text: string): void;
  /** An event with a fault is not kept, only the two ends of its data. */
  onRefused(start: string, end: string, fault: string): void;
}

function dataIn(lines: Buffer | undefined): string {
  return String(lines).replace(/^\ufeff?(?:data: ?|(?:event|id|retry):.*\n?)/gm, "");
}

/** Cuts a stream into server-sent events, and holds each to the limits of one message, however many lines it has. */
export class EventSplitter {
  readonly #handlers: EventHandlers;
  readonly #decoder = new TextDecoder();
  #limit = new MessageLimit();
  #pieces: Buffer[] = [];
  /** Of the current chunk. They are joined, since an object for each of millions of lines would fill the memory. */
  #lines: Buffer[] = [];
  #isIn: "field" | "comment" | undefined;
  #isAfterReturn = false;

  constructor(handlers: EventHandlers) {
    this.#handlers = handlers;
  }

  /** Of the event that has not ended yet. */
  get fault(): string | undefined {
    return this.#limit.fault;
  }

  /** A line may also end with CR or CRLF, and a chunk between those two. */
  #withLineFeeds(chunk: Uint8Array): Buffer {
    const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
    const rest = bytes.subarray(this.#isAfterReturn && bytes[0] === LF ? 1 : 0);
    this.#isAfterReturn = bytes.at(-1) === CR;
    return rest.includes(CR) ? Buffer.from(rest.toString("latin1").replace(/\r\n?/g, "\n"), "latin1") : rest;
  }

  #keepLines(): void {
    if (this.#lines.length > 0) this.#pieces.push(Buffer.concat(this.#lines.splice(0)));
    if (!this.fault) return;
    const kept = Buffer.concat(this.#pieces);
    this.#pieces = [Buffer.from(kept.subarray(0, EDGE_BYTES)), Buffer.from(kept.subarray(-EDGE_BYTES))];
  }

  #endEvent(): void {
    this.#keepLines();
    const [pieces, { fault }] = [this.#pieces.splice(0), this.#limit];
    this.#limit = new MessageLimit();
    if (fault) this.#handlers.onRefused(dataIn(pieces[0]), dataIn(pieces[1]), fault);
    else if (pieces.length > 0) this.#handlers.onEvent(`${this.#decoder.decode(Buffer.concat(pieces))}\n`);
  }

  add(chunk: Uint8Array): void {
    const bytes = this.#withLineFeeds(chunk);
    for (let start = 0, end = 0; start < bytes.length; start = end) {
      end = bytes.indexOf(LF, start) + 1 || bytes.length;
      if (!this.#isIn && bytes[start] === LF) this.#endEvent();
      else this.#isIn ??= bytes[start] === COLON ? "comment" : "field";
      if (this.#isIn === "field") {
        const line = bytes.subarray(start, end);
        this.#lines.push(line);
        this.#limit.add(line);
      }
      if (bytes[end - 1] !== LF) continue;
      this.#isIn = undefined;
      this.#limit.endLine();
    }
    this.#keepLines();
  }

  /** The lines that no empty line followed. They make no event, but may say when to reconnect. */
  rest(): string {
    return this.fault ? "" : this.#decoder.decode(Buffer.concat(this.#pieces));
  }
}
