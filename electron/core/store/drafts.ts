import type { ChatDraft, DraftedPrompt, SavedDraft, UnsentMessage } from "../../../shared/drafts.ts";
import { type Database, newId } from "./database.ts";

function messagesOf(drafts: ChatDraft[]): UnsentMessage[] {
  return drafts.flatMap(({ draft }) => (draft ? [draft, ...draft.queued] : []));
}

function fileIdsOf(drafts: ChatDraft[]): Set<string> {
  return new Set(messagesOf(drafts).flatMap(({ files }) => files.map(({ id }) => id)));
}

/** Unsent messages, and copies of the files that go with them. */
export class Drafts {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  #select(sql: string, ...values: (string | null)[]): ChatDraft[] {
    const rows = this.#db.all<{ chat_id: string | null; draft: string }>(sql, ...values);
    return rows.map((row) => ({ chatId: row.chat_id, draft: JSON.parse(row.draft) as SavedDraft }));
  }

  #deleteFiles(ids: Set<string>): void {
    for (const id of ids) this.#db.run("DELETE FROM draft_files WHERE id = ?", id);
  }

  /** Also deletes the files that a crash or a deleted chat left without a draft. */
  restore(): ChatDraft[] {
    const drafts = this.#select("SELECT * FROM drafts");
    const stored = this.#db.all<{ id: string }>("SELECT id FROM draft_files").map(({ id }) => id);
    this.#deleteFiles(new Set(stored).difference(fileIdsOf(drafts)));
    return drafts;
  }

  /** Several at once, so that a file which moves from one draft to another is never without one. */
  save(drafts: ChatDraft[]): void {
    this.#db.transaction(() => {
      const before = drafts.flatMap(({ chatId }) =>
        this.#select("DELETE FROM drafts WHERE chat_id IS ? RETURNING *", chatId),
      );
      const insert = "INSERT INTO drafts SELECT ?1, ?2 WHERE ?1 ISNULL OR ?1 IN (SELECT id FROM chats)";
      for (const { chatId, draft } of drafts) if (draft) this.#db.run(insert, chatId, JSON.stringify(draft));
      this.#deleteFiles(fileIdsOf(before).difference(fileIdsOf(drafts)));
    });
  }

  findPrompt(id: string): DraftedPrompt | undefined {
    const messages = messagesOf(this.#select("SELECT * FROM drafts"));
    return messages.find(({ prompt }) => prompt?.id === id)?.prompt ?? undefined;
  }

  addFile(name: string, bytes: Uint8Array): string {
    const id = newId();
    this.#db.insert("draft_files", { id, name, bytes });
    return id;
  }

  file(id: string): { name: string; bytes: Uint8Array } {
    const file = this.#db.get<{ name: string; bytes: Uint8Array }>("SELECT * FROM draft_files WHERE id = ?", id);
    if (!file) throw new Error("An attached file is no longer kept. Remove it and attach it again.");
    return file;
  }
}
