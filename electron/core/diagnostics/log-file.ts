import { appendFileSync, mkdirSync, renameSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { revealHidden } from "../../../shared/hidden-characters.ts";
import { Masker } from "../base/masker.ts";
import { secretsAmong } from "../base/recognise-secrets.ts";

const MAX_FILE_BYTES = 512 * 1_024;
const MAX_LINE_LENGTH = 2_000;

/** Foyer's own log, shared by the window and commands. When it is full it becomes the older file. */
export class LogFile {
  readonly path: string;
  readonly #olderPath: string;
  readonly #folder: string;
  readonly #secrets: () => string[];

  /** `secrets` is asked at each use, since the configuration changes. */
  constructor(home: string, secrets: () => string[] = () => []) {
    this.#secrets = secrets;
    this.#folder = join(home, "logs");
    this.path = join(this.#folder, "foyer.log");
    this.#olderPath = join(this.#folder, "foyer.1.log");
  }

  mask(text: string): string {
    return Masker.strict([...this.#secrets(), ...secretsAmong(process.env)]).mask(text);
  }

  /** Writes at once, since the process may be about to die. */
  write(text: string): void {
    try {
      // Masked before it is cut, so that no secret is left in part.
      const line = revealHidden(this.mask(text).slice(0, MAX_LINE_LENGTH).replace(/\s+/g, " "));
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      const size = statSync(this.path, { throwIfNoEntry: false })?.size ?? 0;
      if (size >= MAX_FILE_BYTES) renameSync(this.path, this.#olderPath);
      appendFileSync(this.path, `${new Date().toISOString()} [${process.pid}] ${line}\n`, { mode: 0o600 });
    } catch {
      // A log that cannot be written must not stop what it reports on.
    }
  }

  async lastLines(count: number): Promise<string[]> {
    const texts = await Promise.all([this.#olderPath, this.path].map((path) => readFile(path, "utf8").catch(() => "")));
    return texts.join("").split("\n").filter(Boolean).slice(-count);
  }
}
