import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Database, newId } from "./database.ts";
import { tryLock } from "./file-lock.ts";

/**
 * Names the processes that run turns and calls. Each holds a lock on a file of its own while it lives,
 * which a reused process id or an unreaped process cannot imitate.
 */
export class Owners {
  readonly self = `${process.pid}-${newId()}`;
  readonly #db: Database;
  readonly #folder: string;
  #release: (() => void) | null = null;

  constructor(db: Database, folder: string) {
    this.#db = db;
    this.#folder = folder;
  }

  /** This process's name, for writing into a row. */
  claim(): string {
    // Under the database's lock, so that no one finds the file between its creation and its locking.
    this.#release ??= this.#db.transaction(() => {
      mkdirSync(this.#folder, { recursive: true });
      for (const owner of readdirSync(this.#folder)) this.isAlive(owner);
      return tryLock(join(this.#folder, this.self));
    });
    return this.self;
  }

  /** Clears away a dead owner's file. */
  isAlive(owner: string): boolean {
    if (owner === this.self) return true;
    return this.#db.transaction(() => {
      mkdirSync(this.#folder, { recursive: true });
      const release = tryLock(join(this.#folder, owner));
      if (!release) return true;
      release();
      rmSync(join(this.#folder, owner), { force: true });
      return false;
    });
  }

  close(): void {
    if (!this.#release) return;
    this.#release();
    rmSync(join(this.#folder, this.self), { force: true });
  }
}
