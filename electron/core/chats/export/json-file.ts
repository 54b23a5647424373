import { constants } from "node:buffer";
import { closeSync, fstatSync, openSync, readSync, statSync } from "node:fs";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { refuseLocked } from "../../base/own-files.ts";
import { mapInSlices, yieldToEventLoop } from "../../base/slices.ts";

const [QUOTE, BACKSLASH, COMMA, OPEN, CLOSE] = [0x22, 0x5c, 0x2c, 0x7b, 0x7d];
/** The one bit in which square brackets differ from curly ones. */
const CURLY = 0x20;
const CHUNK_BYTES = 1024 * 1024;
const ITEM_DEPTH = 3;
/** A result's 100 levels, and those of the file around it. */
const MAX_DEPTH = 110;
/** Each of a result's 4 million values may have been stored as a block with fields. */
const MAX_VALUES = 20_000_000;

/** A stretch of the file, in the units of its encoding. */
export interface Span {
  start: number;
  end: number;
}

/** Finds the items of a document as it goes by. Whether it is valid JSON is left to whoever parses the parts. */
class ItemFinder {
  readonly items: Span[] = [];
  #position = 0;
  #depth = 0;
  #isInString = false;
  #isEscaped = false;
  #item = { start: 0, values: 0 };
  #frame = { values: 0 };
  #lengthOfItems = 0;

  #enter(position: number): void {
    if (++this.#depth > MAX_DEPTH) throw new Error(`It nests deeper than the limit of ${MAX_DEPTH} levels.`);
    if (this.#depth === ITEM_DEPTH) this.#item = { start: position, values: 0 };
  }

  #leave(position: number): void {
    if (this.#depth-- !== ITEM_DEPTH) return;
    this.items.push({ start: this.#item.start, end: position + 1 });
    this.#lengthOfItems += position + 1 - this.#item.start;
  }

  #count(): void {
    if (++(this.#depth < ITEM_DEPTH ? this.#frame : this.#item).values > MAX_VALUES)
      throw new Error(`A part of it has more than the limit of ${MAX_VALUES / 1e6} million values.`);
  }

  add(units: Uint8Array | Uint16Array): void {
    let [isInString, isEscaped] = [this.#isInString, this.#isEscaped];
    for (let at = 0; at < units.length; at++) {
      const unit = units[at] as number;
      if (isEscaped) isEscaped = false;
      else if (unit === QUOTE) isInString = !isInString;
      else if (isInString) isEscaped = unit === BACKSLASH;
      else if (unit === COMMA) this.#count();
      else if ((unit | CURLY) === CLOSE) this.#leave(this.#position + at);
      else if ((unit | CURLY) === OPEN) {
        this.#count();
        this.#enter(this.#position + at);
      }
    }
    [this.#isInString, this.#isEscaped] = [isInString, isEscaped];
    this.#position += units.length;
    const open = this.#depth < ITEM_DEPTH ? 0 : this.#position - this.#item.start;
    if (Math.max(open, this.#position - this.#lengthOfItems - open) > constants.MAX_STRING_LENGTH - 2 * CHUNK_BYTES)
      throw new Error("A part of it is larger than the limit of 510 MiB.");
  }

  get isInside(): boolean {
    return this.#depth > 0;
  }
}

/**
 * A JSON file that may be longer than a string can be. Its items, the objects and lists two levels down, are read one
 * at a time. The frame is all the rest.
 */
export class JsonFile {
  readonly #descriptor: number;
  readonly #encoding: string;
  readonly #unitBytes: number;

  constructor(path: string) {
    if (!statSync(path).isFile()) throw new Error("It is not a file.");
    refuseLocked(path);
    this.#descriptor = openSync(path, "r");
    this.#encoding = getBOMEncoding(this.#bytes(0, 3)) ?? "utf-8";
    this.#unitBytes = this.#encoding === "utf-8" ? 1 : 2;
  }

  #bytes(start: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafeSlow(length);
    return bytes.subarray(0, readSync(this.#descriptor, bytes, 0, length, start));
  }

  #units(bytes: Buffer): Uint8Array | Uint16Array {
    if (this.#unitBytes === 1) return bytes;
    const units = new Uint16Array(bytes.buffer, 0, bytes.length >> 1);
    if (this.#encoding === "utf-16be") bytes.subarray(0, units.byteLength).swap16();
    return units;
  }

  /** Enough to tell what kind of file it is. */
  beginning(): string {
    return new TextDecoder(this.#encoding).decode(this.#bytes(0, 1_000));
  }

  text({ start, end }: Span): string {
    const bytes = this.#bytes(start * this.#unitBytes, (end - start) * this.#unitBytes);
    try {
      return new TextDecoder(this.#encoding, { fatal: true, ignoreBOM: start > 0 }).decode(bytes);
    } catch {
      throw new Error(`It is not ${this.#encoding.toUpperCase()} text. Export the chat again.`);
    }
  }

  /** In the frame's JSON, `[N]` stands for `items[N]`. */
  async split(): Promise<{ frame: string; items: Span[] }> {
    const finder = new ItemFinder();
    const { size } = fstatSync(this.#descriptor);
    for (let start = 0; start < size; start += CHUNK_BYTES) {
      finder.add(this.#units(this.#bytes(start, CHUNK_BYTES)));
      await yieldToEventLoop();
    }
    if (finder.isInside) throw new Error("Its JSON does not come to an end. The file may have been cut short.");
    const { items } = finder;
    const before = (index: number, end: number): string => this.text({ start: items[index - 1]?.end ?? 0, end });
    const parts = await mapInSlices(items.entries(), ([index, { start }]) => `${before(index, start)}[${index}]`);
    return { frame: parts.join("") + before(items.length, Math.ceil(size / this.#unitBytes)), items };
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}
