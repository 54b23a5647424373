import type { Database } from "./database.ts";
import type { Memory } from "./memory.ts";
import type { Owners } from "./owners.ts";
import { ARRIVING, inSlices } from "./search-index.ts";

/** Chats on their way in. One is written in short transactions, and stays hidden until it is whole. */
export class Imports {
  readonly #db: Database;
  readonly #memory: Memory;
  readonly #owners: Owners;

  constructor(db: Database, memory: Memory, owners: Owners) {
    this.#db = db;
    this.#memory = memory;
    this.#owners = owners;
  }

  /** Hides a chat in the transaction that `create` makes it in. */
  begin<T extends { chatId: string }>(create: () => T): T {
    const owner = this.#owners.claim();
    return this.write(() => {
      const created = create();
      this.#db.run("UPDATE chats SET deleted_at = ? WHERE id = ?", ARRIVING, created.chatId);
      this.#memory.set(`importer:${created.chatId}`, owner);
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
      this.#memory.delete(`importer:${chatId}`);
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
    for (const { id } of this.#db.all<{ id: string }>("SELECT id FROM chats WHERE deleted_at = ?", ARRIVING)) {
      const owner = this.#memory.get<string>(`importer:${id}`);
      if (!owner || !this.#owners.isAlive(owner)) this.abandon(id);
    }
  }
}
