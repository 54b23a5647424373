import type { Call } from "../../../shared/call.ts";
import type { Calls } from "./calls.ts";
import type { Database } from "./database.ts";
import { inSlices } from "./search-index.ts";

/** What is kept outside any chat, and so is not erased with one. */
export class Leftovers {
  readonly #db: Database;
  readonly #calls: Calls;

  constructor(db: Database, calls: Calls) {
    this.#db = db;
    this.#calls = calls;
  }

  async #eraseEach(ids: { id: string }[], erase: (id: string) => void): Promise<void> {
    if (ids.length === 0) return;
    await inSlices(this.#db, () => {
      erase((ids.pop() as { id: string }).id);
      return ids.length > 0;
    });
    if (this.#db.isOpen) this.#db.emptyLog();
  }

  /** Of the calls made by hand, or by their views, that had ended by that time. Their rows stay for the audit trail. */
  async eraseHandResults(endedBy: number): Promise<void> {
    // The plus drops the column's affinity, which would keep SQLite from using the index on results.
    const results = `SELECT id FROM contents WHERE chat_id ISNULL
      AND NOT EXISTS (SELECT 1 FROM calls WHERE result ->> 'id' = +contents.id AND finished_at > ?)`;
    await this.#eraseEach(this.#db.all(results, endedBy), (id) => {
      const call = this.#db.get<Pick<Call, "id" | "status">>(
        "SELECT id, status FROM calls WHERE result ->> 'id' = ?",
        id,
      );
      if (call) this.#calls.advance(call.id, call.status, { result: null });
      this.#db.run("DELETE FROM contents WHERE id = ?", id);
    });
    if (!this.#db.isOpen) return;
    const states = `SELECT id FROM app_states JOIN calls ON id = call_id WHERE chat_id ISNULL AND finished_at <= ?`;
    await this.#eraseEach(this.#db.all(states, endedBy), (id) =>
      this.#db.run("DELETE FROM app_states WHERE call_id = ?", id),
    );
  }

  /** System prompts and tool lists that no chat was made under. It reads every message's row. */
  async eraseUnusedPrefixes(): Promise<void> {
    const isUnused = ["turns", "messages"]
      .map((table) => `id NOT IN (SELECT prefix_id FROM ${table} WHERE prefix_id NOTNULL)`)
      .join(" AND ");
    await this.#eraseEach(this.#db.all(`SELECT id FROM prefixes WHERE ${isUnused}`), (id) =>
      this.#db.run(`DELETE FROM prefixes WHERE id = ? AND ${isUnused}`, id),
    );
  }
}
