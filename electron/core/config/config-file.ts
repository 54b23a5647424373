import { existsSync, readFileSync } from "node:fs";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import writeFileAtomic from "write-file-atomic";
import { messageOf } from "../../../shared/errors.ts";
import type { FileProblem } from "../../../shared/server.ts";
import { type Edit, editDocument } from "./edits.ts";
import { DocumentError } from "./jsonc.ts";

export function problemIn(path: string, error: unknown): FileProblem {
  return { path, ...(error instanceof DocumentError && error.place), message: messageOf(error) };
}

export class ConfigError extends Error {
  constructor({ path, line, column, message }: FileProblem) {
    super(`${line ? `${path}, line ${line}, column ${column}` : path}: ${message}`);
  }
}

/** Decodes as a browser would. Text that did not survive is refused, since writing it back would lose it. */
export function readText(path: string): string {
  const text = legacyHookDecode(readFileSync(path), "utf-8");
  if (/[\ufffd\0]/.test(text)) throw new Error("It is not UTF-8 text. Save it again with the encoding UTF-8.");
  return text;
}

/** A file that people edit. While it is broken, what it last said stays in force and nothing is written to it. */
export class ConfigFile<T> {
  readonly path: string;
  value: T;
  problem: FileProblem | null = null;
  readonly #parse: (text: string) => T;
  readonly #listeners: (() => void)[] = [];
  #parsedText: string | undefined;

  constructor(path: string, parse: (text: string) => T) {
    this.path = path;
    this.#parse = parse;
    this.value = parse("");
    this.reload();
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }

  /** A missing file is an empty one. */
  text(): string {
    return existsSync(this.path) ? readText(this.path) : "";
  }

  reload(): void {
    try {
      const text = this.text();
      if (text === this.#parsedText && !this.problem) return;
      this.value = this.#parse(text);
      this.#parsedText = text;
      this.problem = null;
    } catch (error) {
      this.problem = problemIn(this.path, error);
    }
    for (const listener of this.#listeners) listener();
  }

  /** For a command, which has no earlier reading to go on with. */
  require(): T {
    if (this.problem) throw new ConfigError(this.problem);
    return this.value;
  }

  /** `plan` sees the file as it is now, not as it was last read. */
  edit(plan: (current: T) => Edit[]): void {
    this.reload();
    this.write(editDocument(this.#parsedText ?? "", plan(this.require())));
  }

  write(text: string): void {
    try {
      this.#parse(text);
    } catch (error) {
      throw new ConfigError(problemIn(this.path, error));
    }
    // An existing file keeps its mode. A new one may come to hold a key.
    writeFileAtomic.sync(this.path, text, existsSync(this.path) ? {} : { mode: 0o600 });
    this.reload();
  }
}
