import type { Content } from "../../../shared/content.ts";
import type { ModelContent } from "../models/model.ts";
import type { Database } from "./database.ts";

export interface StoredContent {
  id: string;
  /** What the model is sent. It is fixed once, so that each request extends the one before. */
  excerpt: ModelContent[];
  /** `Content`, as JSON. */
  whole: string;
}

/** Results and attachments, out of line so that a chat opens quickly however large they are. */
export class Contents {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  add(chatId: string | null, { id, excerpt, whole }: StoredContent): void {
    this.#db.insert("contents", { id, chat_id: chatId, excerpt: JSON.stringify(excerpt), whole });
  }

  get(id: string): Content {
    const row = this.#db.get<{ whole: string }>("SELECT whole FROM contents WHERE id = ?", id);
    if (!row) throw new Error(`There is no stored content with the id "${id}".`);
    return JSON.parse(row.whole);
  }

  belongsTo(chatId: string, id: string): boolean {
    return Boolean(this.#db.get("SELECT 1 FROM contents WHERE id = ? AND chat_id = ?", id, chatId));
  }

  existIn(chatId: string): boolean {
    return Boolean(this.#db.get("SELECT 1 FROM contents WHERE chat_id = ?", chatId));
  }

  excerpts(chatId: string): Map<string, ModelContent[]> {
    const sql = "SELECT id, excerpt FROM contents WHERE chat_id = ?";
    const rows = this.#db.all<{ id: string; excerpt: string }>(sql, chatId);
    return new Map(rows.map(({ id, excerpt }) => [id, JSON.parse(excerpt)]));
  }
}
