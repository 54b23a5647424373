import type { Content, ContentOrigin, ContentRef, ModelContent } from "../../../shared/content.ts";
import { parseJson } from "../../../shared/json.ts";
import type { Database } from "./database.ts";
import type { SearchIndex } from "./search-index.ts";

export interface StoredContent {
  id: string;
  /** The server that it came from. Null for what Foyer wrote itself. */
  source: string | null;
  /** What the model is sent. It is fixed once, so that each request extends the one before. */
  excerpt: ModelContent[];
  /** `Content`, as JSON. */
  whole: string;
  /** What a search looks through. */
  text: string;
}

/** Results and attachments, out of line so that a chat opens quickly however large they are. */
export class Contents {
  readonly #db: Database;
  readonly #index: SearchIndex;

  constructor(db: Database, index: SearchIndex) {
    this.#index = index;
    this.#db = db;
  }

  add(chatId: string | null, { id, source, excerpt, whole, text }: StoredContent): void {
    this.#db.insert("contents", { id, chat_id: chatId, source, excerpt: JSON.stringify(excerpt), whole });
    if (chatId && source) this.#index.add({ chatId, messageId: null, contentId: id }, text);
  }

  has(id: string): boolean {
    return Boolean(this.#db.get("SELECT 1 FROM contents WHERE id = ?", id));
  }

  get(id: string): Content {
    return parseJson(this.json(id));
  }

  json(id: string): string {
    const row = this.#db.get<{ whole: string }>("SELECT whole FROM contents WHERE id = ?", id);
    if (!row) throw new Error(`There is no stored content with the id "${id}".`);
    return row.whole;
  }

  /** Undefined for content of another chat. */
  findIn(chatId: string, id: string): Pick<StoredContent, "source"> | undefined {
    return this.#db.get("SELECT source FROM contents WHERE id = ? AND chat_id = ?", id, chatId);
  }

  /** Undefined for content of another chat, or of a deleted one. A null `chatId` means calls that were made by hand. */
  sizeIn(chatId: string | null, id: string): number | undefined {
    const sql = `SELECT octet_length(whole) AS bytes FROM contents WHERE id = ? AND chat_id IS ?
      AND NOT EXISTS (SELECT 1 FROM chats WHERE id = chat_id AND deleted_at NOTNULL)`;
    return this.#db.get<{ bytes: number }>(sql, id, chatId)?.bytes;
  }

  /** Null when there is no such content. */
  originOf(id: string): ContentOrigin | null {
    const stored = this.#db.get<Pick<ContentOrigin, "chatId" | "bytes">>(
      "SELECT chat_id AS chatId, octet_length(whole) AS bytes FROM contents WHERE id = ?",
      id,
    );
    if (!stored) return null;
    const sql = `
      SELECT server, tool AS name, result AS reference FROM calls WHERE result ->> 'id' = ?
      UNION ALL
      SELECT iif(value ->> 'kind' = 'file', NULL, value ->> 'server'), value ->> 'name', value -> 'content'
      FROM messages, json_each(parts) WHERE chat_id = ? AND role = 'user' AND value ->> '$.content.id' = ?
      LIMIT 1`;
    const use = this.#db.get<{ server: string | null; name: string; reference: string }>(sql, id, stored.chatId, id);
    const shortened = use !== undefined && (JSON.parse(use.reference) as ContentRef).shortened;
    return { id, ...stored, shortened, server: use?.server ?? null, name: use?.name ?? "Result" };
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

  listIn(chatId: string): Pick<StoredContent, "id" | "source">[] {
    return this.#db.all("SELECT id, source FROM contents WHERE chat_id = ? ORDER BY rowid", chatId);
  }

  excerpts(ids: string[]): Map<string, ModelContent[]> {
    const sql = "SELECT id, excerpt FROM contents WHERE id IN (SELECT value FROM json_each(?))";
    const rows = this.#db.all<{ id: string; excerpt: string }>(sql, JSON.stringify(ids));
    return new Map(rows.map(({ id, excerpt }) => [id, JSON.parse(excerpt)]));
  }
}
