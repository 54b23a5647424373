import { MAX_CONTAINERS, MAX_MESSAGE_BYTES, MAX_VALUES, TOO_DEEP, TOO_LARGE, TOO_MANY } from "../../base/limits.ts";

const [QUOTE, BACKSLASH, COMMA, OPEN, CLOSE, A, Z] = [0x22, 0x5c, 0x2c, 0x7b, 0x7d, 0x61, 0x7a];
/** The one bit in which square brackets differ from curly ones. */
const CURLY = 0x20;
// Far above the limit of nesting, so that one item of a list that breaks it can still fail alone.
const MAX_DEPTH = 200_000;

/** How much of a flood of messages is read before anything else has a turn. */
export const SLICE_BYTES = 16 * 1024;

/** Measures one JSON message as it arrives, to refuse unparsed what would take seconds to parse. */
export class MessageLimit {
  #bytes = 0;
  #values = 0;
  #containers = 0;
  #depth = 0;
  #deepest = 0;
  #isInString = false;
  #isEscaped = false;
  #previous: number | undefined;

  add(piece: Uint8Array): void {
    this.#bytes += piece.length;
    if (this.fault) return;
    for (let at = 0; at < piece.length; at++) {
      const byte = piece[at] as number;
      if (this.#isEscaped) this.#isEscaped = false;
      else if (byte === QUOTE) this.#isInString = !this.#isInString;
      else if (this.#isInString) this.#isEscaped = byte === BACKSLASH;
      else if (byte === COMMA) this.#values++;
      else if ((byte | CURLY) === CLOSE) this.#depth--;
      else if ((byte | CURLY) === OPEN) {
        this.#containers++;
        this.#deepest = Math.max(this.#deepest, ++this.#depth);
      } else if (byte >= A && byte <= Z) {
        // No letter can follow a string. So that quote opened one, and an odd quote in a banner had misled the count.
        this.#isInString = (at > 0 ? piece[at - 1] : this.#previous) === QUOTE;
      }
    }
    this.#previous = piece.at(-1) ?? this.#previous;
  }

  /** No string goes on past its line. */
  endLine(): void {
    this.#isInString = this.#isEscaped = false;
  }

  get fault(): string | undefined {
    if (this.#bytes > MAX_MESSAGE_BYTES) return TOO_LARGE;
    if (this.#deepest > MAX_DEPTH) return `The server's answer ${TOO_DEEP}.`;
    return this.#containers > MAX_CONTAINERS || this.#values > MAX_VALUES ? TOO_MANY : undefined;
  }
}
