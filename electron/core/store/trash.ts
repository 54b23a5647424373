import type { Database } from "./database.ts";
import type { Drafts } from "./drafts.ts";
import { inSlices } from "./search-index.ts";

/** With the rows to take at a time. They go first, so that the chat's own row takes little with it. */
const BULKY_TABLES = Object.entries({ unindexed: 20, passages: 4, contents: 1, messages: 50 });
const MERGED_PAGES = 16;

/** Deleted chats, from when they are hidden until they are erased. */
export class Trash {
  readonly #db: Database;
  readonly #drafts: Drafts;

  constructor(db: Database, drafts: Drafts) {
    this.#db = db;
    this.#drafts = drafts;
  }

  add(chatId: string): void {
    this.#db.run("UPDATE chats SET deleted_at = ? WHERE id = ? AND deleted_at ISNULL", Date.now(), chatId);
    this.#db.announce({ type: "chat_deleted", chatId });
  }

  /** Returns false once erasing has begun. */
  takeBack(chatId: string): boolean {
    return this.#db.run("UPDATE chats SET deleted_at = NULL WHERE id = ? AND deleted_at > 0", chatId);
  }

  #eraseSomeRows(id: string): boolean {
    return BULKY_TABLES.some(([table, rows]) =>
      this.#db.run(
        `DELETE FROM ${table} WHERE rowid IN (SELECT rowid FROM ${table} WHERE chat_id = ? LIMIT ?)`,
        id,
        rows,
      ),
    );
  }

  /**
   * The index keeps deleted words until its segments are merged. FTS5's own secure-delete would take minutes for a long
   * chat. A negative count starts a merge of all segments, and fewer than two changes mean that it is done.
   */
  async #rewriteIndex(): Promise<void> {
    const changes = (): number => this.#db.get<{ count: number }>("SELECT total_changes() AS count")?.count ?? 0;
    let pages = -MERGED_PAGES;
    await inSlices(this.#db, () => {
      const before = changes();
      this.#db.run("INSERT INTO search (search, rank) VALUES ('merge', CAST(? AS INTEGER))", pages);
      pages = MERGED_PAGES;
      return changes() - before >= 2;
    });
  }

  #eraseRest(id: string): void {
    this.#db.run("DELETE FROM app_states WHERE call_id IN (SELECT id FROM calls WHERE chat_id = ?)", id);
    // What the audit trail lists stays, without the start of its result.
    this.#db.run("DELETE FROM calls WHERE chat_id = ? AND (server ISNULL OR imported_at NOTNULL)", id);
    this.#db.run("UPDATE calls SET result = NULL WHERE chat_id = ?", id);
    this.#drafts.eraseIn(id);
    this.#db.run("DELETE FROM chats WHERE id = ?", id);
  }

  /**
   * Erases the chats that were deleted by that time, and returns whether there were any. A time of 0 marks one as past
   * saving, also after a crash.
   */
  async empty(deletedBy: number): Promise<boolean> {
    if (!this.#db.get("SELECT 1 FROM chats WHERE deleted_at <= ?", deletedBy)) return false;
    this.#db.run("UPDATE chats SET deleted_at = 0 WHERE deleted_at <= ?", deletedBy);
    const ids = this.#db.all<{ id: string }>("SELECT id FROM chats WHERE deleted_at = 0").map(({ id }) => id);
    for (const id of ids) await inSlices(this.#db, () => this.#eraseSomeRows(id));
    await this.#rewriteIndex();
    if (!this.#db.isOpen) return false;
    for (const id of ids) this.#db.transaction(() => this.#eraseRest(id));
    this.#db.emptyLog();
    return true;
  }
}
