import type { Database } from "./database.ts";
import { inSlices } from "./search-index.ts";

const INCREMENTAL = 2;
const PAGES_AT_A_TIME = 128;
/** Less is soon filled again. */
const WORTHWHILE_BYTES = 1e6;
/** A rewrite holds the process and the write lock for as long as it takes to copy what is in use. */
const QUICKLY_REWRITTEN_BYTES = 50e6;

/** Gives the file's free pages back to the disk. */
export class Space {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  #bytesOf(pages: "page_count" | "freelist_count"): number {
    return this.#db.pragma(pages) * this.#db.pragma("page_size");
  }

  get bytes(): number {
    return this.#bytesOf("page_count");
  }

  /**
   * A file that was made without incremental vacuum must be rewritten once. That may renumber rows, but keeps their
   * order, and Foyer stores no rowid that is not a primary key.
   */
  async giveBack({ isAskedFor = false } = {}): Promise<void> {
    const db = this.#db;
    const free = this.#bytesOf("freelist_count");
    if (!isAskedFor && free < WORTHWHILE_BYTES) return;
    if (db.pragma("auto_vacuum") === INCREMENTAL) {
      await inSlices(db, () => {
        db.exec(`PRAGMA incremental_vacuum(${PAGES_AT_A_TIME})`);
        return db.pragma("freelist_count") > 0;
      });
    } else if (isAskedFor || this.bytes - free <= QUICKLY_REWRITTEN_BYTES) {
      db.exec("PRAGMA auto_vacuum = INCREMENTAL; VACUUM");
    } else return;
    if (db.isOpen) db.emptyLog();
  }
}
