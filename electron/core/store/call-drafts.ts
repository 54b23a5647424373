import type { CallDraft } from "../../../shared/call.ts";
import { type Database, fromJson } from "./database.ts";

/** Kept apart from the calls, so that no event, export or audit entry holds one. A trigger erases it with the wait. */
export class CallDrafts {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  get(callId: string): CallDraft | null {
    const row = this.#db.get<{ draft: string }>("SELECT draft FROM call_drafts WHERE call_id = ?", callId);
    return fromJson(row?.draft ?? null);
  }

  /** Returns false when the call no longer waits. */
  save(callId: string, draft: CallDraft): boolean {
    const sql =
      "INSERT OR REPLACE INTO call_drafts SELECT id, ? FROM calls WHERE id = ? AND status = 'awaiting_approval'";
    return this.#db.run(sql, JSON.stringify(draft), callId);
  }

  /** Returns whether there was one. */
  remove(callId: string): boolean {
    return this.#db.run("DELETE FROM call_drafts WHERE call_id = ?", callId);
  }
}
