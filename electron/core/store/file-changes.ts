import type { Copies } from "./copies.ts";
import { type Database, fromJson, toJson } from "./database.ts";

/** A `stamp` stays the same while a file is not written to, also when it is moved. A link's bytes are its target. */
export type FileState =
  | { kind: "absent" }
  | { kind: "file" | "link"; stamp: string; hash: string; mode: number; copy?: string }
  | { kind: "folder"; stamp: string }
  /** Without a stamp, it cannot even be told whether it changed. */
  | { kind: "unkept"; stamp: string | null; problem: string };

export interface StoredChange {
  id: string;
  chatId: string | null;
  /** The turn, or else the call that was made by hand. An App's calls count with the call that shows the App. */
  setId: string;
  messageId: string | null;
  server: string;
  path: string;
  /** The process that is to compare it. */
  owner: string;
  before: FileState;
  /** Null until it has been compared. */
  after: FileState | null;
  createdAt: number;
  comparedLateAt: number | null;
  revertedAt: number | null;
}

export type ComparedChange = StoredChange & { after: FileState };

export function copiesOf(...states: (FileState | null)[]): string[] {
  return states.flatMap((state) => (state && "copy" in state && state.copy) || []);
}

type Row = Omit<StoredChange, "before" | "after"> & { before: string; after: string | null };

const SELECT = `SELECT id, chat_id AS chatId, set_id AS setId, message_id AS messageId, server, path, owner,
  state_before AS "before", state_after AS "after", created_at AS createdAt, compared_late_at AS comparedLateAt,
  reverted_at AS revertedAt FROM file_changes`;

/** Kept apart from calls and contents, so that no request, search or export holds one. */
export class FileChanges {
  readonly copies: Copies;
  readonly #db: Database;

  constructor(db: Database, copies: Copies) {
    this.#db = db;
    this.copies = copies;
  }

  #where<T extends StoredChange>(condition: string, ...values: (string | number)[]): T[] {
    return this.#db
      .all<Row>(`${SELECT} WHERE ${condition} ORDER BY rowid`, ...values)
      .map((row) => ({ ...row, before: JSON.parse(row.before), after: fromJson(row.after) }) as T);
  }

  find(id: string): StoredChange | undefined {
    return this.#where("id = ?", id)[0];
  }

  uncompared(): StoredChange[] {
    return this.#where("rowid IN (SELECT rowid FROM file_changes WHERE state_after ISNULL)");
  }

  /** Of a chat, or of one set. Oldest first. */
  of(id: string): ComparedChange[] {
    return this.#where("(chat_id = ?1 OR set_id = ?1) AND state_after NOTNULL", id);
  }

  /** In any chat, oldest first. */
  ofPath(path: string): StoredChange[] {
    return this.#where("path = ?", path);
  }

  /** Calls that run side by side share a row, and each of them adds it. */
  add(change: Omit<StoredChange, "comparedLateAt" | "revertedAt">): void {
    const { id, chatId, setId, messageId, server, path, owner, before, after, createdAt } = change;
    const values = [id, chatId, setId, messageId, server, path, owner, toJson(before), toJson(after), createdAt];
    this.#db.run("INSERT OR IGNORE INTO file_changes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL)", ...values);
    if (after) this.#db.announce({ type: "files" });
  }

  setAfter(id: string, after: FileState, comparedLateAt: number | null): void {
    const sql = "UPDATE file_changes SET state_after = ?, compared_late_at = ? WHERE id = ?";
    this.#db.run(sql, toJson(after), comparedLateAt, id);
    this.#db.announce({ type: "files" });
  }

  remove({ id, after }: StoredChange): void {
    this.#db.run("DELETE FROM file_changes WHERE id = ?", id);
    if (after) this.#db.announce({ type: "files" });
  }

  markReverted(id: string): void {
    this.#db.run("UPDATE file_changes SET reverted_at = ? WHERE id = ?", Date.now(), id);
    this.#db.announce({ type: "files" });
  }

  /** The reverts that the current branch has not been told of, if it made the change or went on while that stood. */
  untold(chatId: string): StoredChange[] {
    const isTold = `SELECT 1 FROM revert_notes JOIN messages ON messages.id = note_id
      WHERE change_id = file_changes.id AND NOT is_left`;
    const isKnown = `SELECT 1 FROM messages WHERE chat_id = ?1 AND NOT is_left AND (id = file_changes.message_id
      OR (role = 'assistant' AND created_at BETWEEN file_changes.created_at AND reverted_at))`;
    return this.#where(
      `chat_id = ?1 AND reverted_at NOTNULL AND NOT EXISTS (${isTold}) AND EXISTS (${isKnown})`,
      chatId,
    );
  }

  markTold(id: string, noteId: string): void {
    this.#db.insert("revert_notes", { change_id: id, note_id: noteId });
  }

  /** The last message of each turn on the current branch, by the turn's id. */
  turnEnds(chatId: string): Map<string, string> {
    const sql = "SELECT turn_id AS turnId, id, max(rowid) FROM messages WHERE chat_id = ? AND NOT is_left GROUP BY 1";
    return new Map(this.#db.all<{ turnId: string; id: string }>(sql, chatId).map(({ turnId, id }) => [turnId, id]));
  }

  /** Of the calls that were made by hand by that time. */
  async eraseOutsideChats(madeBy: number): Promise<void> {
    const old = this.#where("chat_id ISNULL AND created_at <= ?", madeBy);
    if (old.length === 0) return;
    this.#db.transaction(() => {
      for (const change of old) this.remove(change);
    });
    await this.copies.remove(old.flatMap(({ before, after }) => copiesOf(before, after)));
  }

  eraseUnusedCopies(): Promise<void> {
    const sql = `SELECT state_before ->> 'copy' AS name FROM file_changes
      UNION ALL SELECT state_after ->> 'copy' FROM file_changes`;
    return this.copies.sweep(() => ({
      names: new Set(this.#db.all<{ name: string }>(sql).map(({ name }) => name)),
      hasChat: (id) => Boolean(this.#db.get("SELECT 1 FROM chats WHERE id = ?", id)),
    }));
  }
}
