import type { Flow } from "../../../shared/trust.ts";
import type { Database } from "./database.ts";

export interface Grant {
  server: string;
  tool: string;
  fingerprint: string | null;
}

/** "Allow for this chat". A grant covers a tool only as it was defined when the person saw it. */
export class Grants {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  add(chatId: string, { server, tool, fingerprint }: Grant): void {
    this.#db.run("INSERT OR REPLACE INTO grants VALUES (?, ?, ?, ?)", chatId, server, tool, fingerprint);
  }

  /** For a tool that is the same as before but has a new fingerprint. */
  move(server: string, from: string[], to: string): void {
    const sql = "UPDATE OR REPLACE grants SET fingerprint = ? WHERE server = ? AND fingerprint = ?";
    for (const earlier of from) if (earlier !== to) this.#db.run(sql, to, server, earlier);
  }

  addFlow(chatId: string, { from, to }: Flow): void {
    this.#db.run("INSERT OR IGNORE INTO chat_flows VALUES (?, ?, ?)", chatId, from, to);
  }

  flows(chatId: string): Flow[] {
    return this.#db.all('SELECT source AS "from", server AS "to" FROM chat_flows WHERE chat_id = ?', chatId);
  }

  of(chatId: string): Grant[] {
    return this.#db.all("SELECT server, tool, fingerprint FROM grants WHERE chat_id = ?", chatId);
  }
}
