import type { Database } from "./database.ts";
import type { Owners } from "./owners.ts";
import { ARRIVING, inSlices } from "./search-index.ts";

/** Chats on their way in. One is written in short transactions, and stays hidden until it is whole. */
export class Imports {
  readonly #db: Database;
  readonly #owners: Owners;

  constructor(db: Database, owners: Owners) {
    this.#db = db;
    this.#owners = owners;
  }

  /** Hides a chat in the transaction that `create` makes it in. */
  begin<T extends { chatId: string }>(create: () => T): T {
    const owner = this.#owners.claim();
    return this.write(() => {
      const created = create();
      this.#db.run("UPDATE chats SET deleted_at = ? WHERE id = ?", ARRIVING, created.chatId);
      this.#db.insert("imports", { chat_id: created.chatId, owner });
      return created;
    });
  }

  /** One transaction, of which no listener hears. */
  write<T>(work: () => T): T {
    return this.#db.transaction(() => this.#db.unannounced(work));
  }

  writeEach<T>(items: T[], write: (item: T) => void): Promise<void> {
    const left = items.values();
    return inSlices(this.#db, () => {
      const { done, value } = left.next();
      if (!done) this.#db.unannounced(() => write(value));
      return !done;
    });
  }

  #end(chatId: string, deletedAt: 0 | null): boolean {
    return this.#db.transaction(() => {
      this.#db.run("DELETE FROM imports WHERE chat_id = ?", chatId);
      return this.#db.run(
        "UPDATE chats SET deleted_at = ? WHERE id = ? AND deleted_at = ?",
        deletedAt,
        chatId,
        ARRIVING,
      );
    });
  }

  finish(chatId: string): void {
    if (!this.#end(chatId, null)) throw new Error("Another process erased it before it was whole.");
  }

  /** Leaves it to be erased like a deleted chat. */
  abandon(chatId: string): void {
    this.#end(chatId, 0);
  }

  /** Abandons those whose process has died. */
  abandonOrphans(): void {
    for (const { id, owner } of this.#db.all<Record<"id" | "owner", string>>(
      "SELECT chat_id AS id, owner FROM imports",
    ))
      if (!this.#owners.isAlive(owner)) this.abandon(id);
  }
}
