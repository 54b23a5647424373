import type { StoredCall } from "./calls.ts";
import type { Database } from "./database.ts";

type Subject = Pick<StoredCall, "chatId" | "server" | "tool" | "fingerprint">;

/** "Allow for this chat". A grant covers a tool only as it was defined when the person saw it. */
export class Grants {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  add({ chatId, server, tool, fingerprint }: Subject): void {
    this.#db.run("INSERT OR REPLACE INTO grants VALUES (?, ?, ?, ?)", chatId, server, tool, fingerprint);
  }

  covers({ chatId, server, tool, fingerprint }: Subject): boolean {
    const sql = "SELECT 1 FROM grants WHERE chat_id = ? AND server = ? AND tool = ? AND fingerprint = ?";
    return Boolean(this.#db.get(sql, chatId, server, tool, fingerprint));
  }
}
