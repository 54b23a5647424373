import type { Database } from "./database.ts";
import { inSlices } from "./search-index.ts";

/** Largest rows first, so that the chat's own row takes little with it. */
const BULKY_TABLES = ["unindexed", "passages", "contents", "messages"];

/** Deleted chats, from when they are hidden until they are erased. */
export class Trash {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  add(chatId: string): void {
    this.#db.run("UPDATE chats SET deleted_at = ? WHERE id = ? AND deleted_at ISNULL", Date.now(), chatId);
    this.#db.announce({ type: "chat_deleted", chatId });
  }

  /** Returns false once erasing has begun. */
  takeBack(chatId: string): boolean {
    return this.#db.run("UPDATE chats SET deleted_at = NULL WHERE id = ? AND deleted_at > 0", chatId);
  }

  #eraseSome(): boolean {
    const { id } = this.#db.get<{ id: string }>("SELECT id FROM chats WHERE deleted_at = 0") ?? {};
    if (!id) return false;
    const eraseRow = (table: string): boolean =>
      this.#db.run(`DELETE FROM ${table} WHERE rowid = (SELECT rowid FROM ${table} WHERE chat_id = ?)`, id);
    if (BULKY_TABLES.some(eraseRow)) return true;
    this.#db.run("DELETE FROM memory WHERE key IN (SELECT 'viewState:' || id FROM calls WHERE chat_id = ?)", id);
    // What the audit trail lists stays, without the start of its result.
    this.#db.run("DELETE FROM calls WHERE chat_id = ? AND (server ISNULL OR imported_at NOTNULL)", id);
    this.#db.run("UPDATE calls SET result = NULL WHERE chat_id = ?", id);
    this.#db.run("DELETE FROM chats WHERE id = ?", id);
    return true;
  }

  /** Erases the chats that were deleted by that time. A time of 0 marks one as past saving, also after a crash. */
  async empty(deletedBy: number): Promise<void> {
    if (!this.#db.get("SELECT 1 FROM chats WHERE deleted_at <= ?", deletedBy)) return;
    this.#db.run("UPDATE chats SET deleted_at = 0 WHERE deleted_at <= ?", deletedBy);
    await inSlices(this.#db, () => this.#eraseSome());
    // The log still holds earlier copies of the pages.
    if (this.#db.isOpen) this.#db.get("PRAGMA wal_checkpoint(TRUNCATE)");
  }
}
