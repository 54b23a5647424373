import type { Database } from "./database.ts";
import type { Owners } from "./owners.ts";

export interface Lease {
  chatId: string;
  owner: string;
  stopRequested: 0 | 1;
}

const SELECT = "SELECT chat_id AS chatId, owner, stop_requested AS stopRequested FROM leases";

/** Only the holder of a chat's lease runs its turn. */
export class Leases {
  readonly #db: Database;
  readonly #owners: Owners;

  constructor(db: Database, owners: Owners) {
    this.#db = db;
    this.#owners = owners;
  }

  all(): Lease[] {
    return this.#db.all(SELECT);
  }

  of(chatId: string): Lease | undefined {
    return this.#db.get(`${SELECT} WHERE chat_id = ?`, chatId);
  }

  acquire(chatId: string): boolean {
    return this.#db.run("INSERT OR IGNORE INTO leases (chat_id, owner) VALUES (?, ?)", chatId, this.#owners.claim());
  }

  release(chatId: string): void {
    this.#db.run("DELETE FROM leases WHERE chat_id = ?", chatId);
  }

  /** Returns whether the chat has an owner to ask. */
  requestStop(chatId: string): boolean {
    return this.#db.run("UPDATE leases SET stop_requested = 1 WHERE chat_id = ?", chatId);
  }
}
