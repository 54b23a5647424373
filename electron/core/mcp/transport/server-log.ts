import { stripVTControlCharacters } from "node:util";
import type { LogEntry } from "../../../../shared/server.ts";
import { Masker } from "../../base/masker.ts";

const MAX_ENTRIES = 1_000;
const MAX_TEXT = 8_000;
// Masking comes before the cut, so that a secret that straddles the cut is still recognised.
const MASKING_MARGIN = 4_000;
const TAIL_LINES = 12;
// These would push the error itself out of the last lines.
const STACK_FRAME = /^\s+at /;

export class ServerLog {
  /** Knows this server's own secrets on top of the home's keys. */
  readonly masker: Masker;
  readonly #homeMasker: Masker;
  readonly #entries: LogEntry[] = [];
  #nextId = 1;
  #processStartId = 0;

  constructor(homeMasker: Masker) {
    this.#homeMasker = homeMasker;
    this.masker = Masker.strict([], homeMasker);
  }

  get lastId(): number {
    return this.#nextId - 1;
  }

  add(kind: LogEntry["kind"], text: string, details: Pick<LogEntry, "method" | "ms" | "callId"> = {}): void {
    const start = this.masker.mask(stripVTControlCharacters(text.slice(0, MAX_TEXT + MASKING_MARGIN)));
    // Copied, because a slice would keep the whole of a huge message alive.
    const kept =
      text.length > MAX_TEXT ? structuredClone(`${start.slice(0, MAX_TEXT)}… (${text.length} characters)`) : start;
    this.#entries.push({ id: this.#nextId++, time: Date.now(), kind, text: kept, ...details });
    if (this.#entries.length > MAX_ENTRIES) this.#entries.shift();
  }

  /** Masked again, for keys that have been learnt since. */
  after(id: number): LogEntry[] {
    return this.#entries
      .filter((entry) => entry.id > id)
      .map((it) => ({ ...it, text: this.#homeMasker.mask(it.text) }));
  }

  /** Finding a server's revision can start it twice, and its last words should not be shown twice. */
  beginProcess(): void {
    this.#processStartId = this.lastId;
  }

  /** The last lines that the server's latest process printed after the entry `id`. */
  output(id: number): string[] {
    const printed = this.after(Math.max(id, this.#processStartId)).filter(
      ({ kind, text }) => /^std/.test(kind) && !STACK_FRAME.test(text),
    );
    return printed.slice(-TAIL_LINES).map(({ text }) => text.slice(0, 500));
  }
}
