import type { Database } from "./database.ts";

/** Every source whose content has entered a chat, on any branch. Nothing takes one out again. */
export class Sources {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  add(chatId: string, source: string): void {
    this.#db.run("INSERT OR IGNORE INTO sources VALUES (?, ?)", chatId, source);
  }

  of(chatId: string): string[] {
    const sql = "SELECT source FROM sources WHERE chat_id = ? ORDER BY source";
    return this.#db.all<{ source: string }>(sql, chatId).map(({ source }) => source);
  }
}
