import type { Content } from "../../../shared/content.ts";
import type { ModelContent } from "../models/model.ts";
import type { Database } from "./database.ts";

export interface StoredContent {
  id: string;
  /** The server that it came from. Null for what Foyer wrote itself. */
  source: string | null;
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

  add(chatId: string | null, { id, source, excerpt, whole }: StoredContent): void {
    this.#db.insert("contents", { id, chat_id: chatId, source, excerpt: JSON.stringify(excerpt), whole });
  }

  get(id: string): Content {
    const row = this.#db.get<{ whole: string }>("SELECT whole FROM contents WHERE id = ?", id);
    if (!row) throw new Error(`There is no stored content with the id "${id}".`);
    return JSON.parse(row.whole);
  }

  /** Undefined for content of another chat. */
  findIn(chatId: string, id: string): Pick<StoredContent, "source"> | undefined {
    return this.#db.get("SELECT source FROM contents WHERE id = ? AND chat_id = ?", id, chatId);
  }

  /** The text that the model was last sent from sources, up to about `characters` of it. */
  latestRead(chatId: string, characters: number): { source: string; text: string }[] {
    const sql = `
      SELECT source, text FROM (
        SELECT source, text, sum(length(text)) OVER (ORDER BY position DESC) - length(text) AS before FROM (
          SELECT rowid AS position, source, excerpt ->> '$[0].text' AS text FROM contents
          WHERE chat_id = ? AND source NOTNULL
        )
      ) WHERE before < ?`;
    return this.#db.all(sql, chatId, characters);
  }

  existIn(chatId: string): boolean {
    return Boolean(this.#db.get("SELECT 1 FROM contents WHERE chat_id = ?", chatId));
  }

  idsIn(chatId: string): string[] {
    return this.#db.all<{ id: string }>("SELECT id FROM contents WHERE chat_id = ?", chatId).map(({ id }) => id);
  }

  excerpts(ids: string[]): Map<string, ModelContent[]> {
    const sql = "SELECT id, excerpt FROM contents WHERE id IN (SELECT value FROM json_each(?))";
    const rows = this.#db.all<{ id: string; excerpt: string }>(sql, JSON.stringify(ids));
    return new Map(rows.map(({ id, excerpt }) => [id, JSON.parse(excerpt)]));
  }
}
