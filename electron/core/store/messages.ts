import { type Message, textOf } from "../../../shared/chat.ts";
import type { Spending } from "../../../shared/context.ts";
import type { TypedMessage } from "../../../shared/trust.ts";
import { type Database, fromJson, newId, toJson } from "./database.ts";
import type { SearchIndex } from "./search-index.ts";
import type { Turn } from "./turns.ts";

export interface StoredMessage extends Message {
  turnId: string;
  /** The system prompt and tools that an answer was made under. */
  prefixId: string | null;
}

interface Row extends Omit<StoredMessage, "parts" | "usage"> {
  parts: string;
  usage: string | null;
}

const COLUMNS = `messages.id, chat_id AS chatId, parent_id AS parentId, turn_id AS turnId, role, parts, status, model,
  prefix_id AS prefixId, usage, created_at AS createdAt`;

function toMessage(row: Row): StoredMessage {
  return { ...row, parts: JSON.parse(row.parts), usage: fromJson(row.usage) };
}

/** An append-only tree. A chat's head is the end of its current branch. */
export class Messages {
  readonly #db: Database;
  readonly #index: SearchIndex;

  constructor(db: Database, index: SearchIndex) {
    this.#index = index;
    this.#db = db;
  }

  #headId(chatId: string): string | null {
    return this.#db.get<{ id: string | null }>("SELECT head_id AS id FROM chats WHERE id = ?", chatId)?.id ?? null;
  }

  /** Makes the next message of a turn without storing it. */
  draft(turn: Turn, role: Message["role"]): StoredMessage {
    const isAnswer = role === "assistant";
    return {
      id: newId(),
      chatId: turn.chatId,
      parentId: this.#headId(turn.chatId),
      turnId: turn.id,
      role,
      parts: [],
      status: isAnswer ? "streaming" : "complete",
      model: isAnswer ? turn.model : null,
      prefixId: isAnswer ? turn.prefixId : null,
      usage: null,
      createdAt: Date.now(),
    };
  }

  #insert(message: StoredMessage, isLeft: boolean): void {
    this.#db.insert("messages", {
      id: message.id,
      chat_id: message.chatId,
      parent_id: message.parentId,
      is_left: Number(isLeft),
      turn_id: message.turnId,
      role: message.role,
      status: message.status,
      model: message.model,
      prefix_id: message.prefixId,
      usage: toJson(message.usage),
      created_at: message.createdAt,
      parts: JSON.stringify(message.parts),
    });
  }

  #makeSearchable({ id, chatId, parts }: StoredMessage): void {
    this.#index.add({ chatId, messageId: id, contentId: null }, textOf(parts));
    for (const part of parts) if (part.type === "attachment") this.#index.attach(part.content.id, id);
  }

  /** Stores a message as its chat's head, or what has been added to it since. */
  write(message: StoredMessage): void {
    const { id, chatId, parts, status, usage } = message;
    this.#db.transaction(() => {
      const stored = this.#db.get<Pick<Message, "status">>("SELECT status FROM messages WHERE id = ?", id);
      if (stored) {
        const update = "UPDATE messages SET parts = ?, status = ?, usage = ? WHERE id = ?";
        this.#db.run(update, JSON.stringify(parts), status, toJson(usage), id);
      } else {
        this.#insert(message, false);
        this.#db.run("UPDATE chats SET head_id = ? WHERE id = ?", id, chatId);
      }
      if (status !== "streaming" && (stored?.status ?? "streaming") === "streaming") this.#makeSearchable(message);
    });
  }

  /** Stores a finished message off the current branch. */
  addAside(message: StoredMessage): void {
    this.#insert(message, true);
    this.#makeSearchable(message);
  }

  /** Of every branch, in the order in which they were made. */
  all(chatId: string): StoredMessage[] {
    return this.#db.all<Row>(`SELECT ${COLUMNS} FROM messages WHERE chat_id = ? ORDER BY rowid`, chatId).map(toMessage);
  }

  save(message: StoredMessage): void {
    this.write(message);
    this.#db.announce({ type: "message", message: structuredClone(message) });
  }

  /** Oldest first: up to `limit` messages that end with the chat's head, with `last`, or just before `before`. */
  branch(
    chatId: string,
    { limit = -1, before, last }: { limit?: number; before?: string; last?: string } = {},
  ): StoredMessage[] {
    const end = before
      ? this.#db.get<{ id: string | null }>("SELECT parent_id AS id FROM messages WHERE id = ?", before)?.id
      : (last ?? this.#headId(chatId));
    const rows = this.#db.all<Row>(
      `WITH RECURSIVE branch (id, depth) AS (
         VALUES (?, 0) UNION ALL SELECT parent_id, depth + 1 FROM messages JOIN branch USING (id) LIMIT ?
       )
       SELECT ${COLUMNS} FROM branch CROSS JOIN messages USING (id) WHERE chat_id = ? ORDER BY depth DESC`,
      end ?? null,
      limit,
      chatId,
    );
    return rows.map(toMessage);
  }

  /** The current branch after the last message that its latest compaction has summarised. */
  sinceSummary(chatId: string): StoredMessage[] {
    const rows = this.#db.all<Row>(
      `WITH RECURSIVE branch (id, depth, stop) AS (
         VALUES (?, 0, NULL) UNION ALL
         SELECT parent_id, depth + 1, coalesce(stop, iif(role = 'note', parts ->> '$[0].summarisedThrough', NULL)) AS next
         FROM messages JOIN branch USING (id) WHERE parent_id IS NOT next
       )
       SELECT ${COLUMNS} FROM branch CROSS JOIN messages USING (id) ORDER BY depth DESC`,
      this.#headId(chatId),
    );
    return rows.map(toMessage);
  }

  /** Says that the person wrote a message here, but for `inserted`. No other counts as typed, such as an imported one. */
  markTyped(id: string, inserted: string): void {
    this.#db.run("UPDATE messages SET inserted = ? WHERE id = ?", inserted, id);
  }

  /** What in a message's text the person did not type. */
  insertedIn({ id, parts }: StoredMessage): string {
    const row = this.#db.get<{ inserted: string | null }>("SELECT inserted FROM messages WHERE id = ?", id);
    return row?.inserted ?? textOf(parts);
  }

  /** Of the current branch, so what was edited away is gone, and what was summarised is not. */
  typed(chatId: string): (TypedMessage & Pick<Message, "createdAt">)[] {
    const sql = `SELECT parts, inserted, created_at AS createdAt FROM messages
      WHERE chat_id = ? AND inserted NOTNULL AND NOT is_left`;
    return this.#db
      .all<{ parts: string; inserted: string; createdAt: number }>(sql, chatId)
      .map(({ parts, ...rest }) => ({ ...rest, text: textOf(JSON.parse(parts)) }));
  }

  spending(chatId: string): Spending {
    const totals = ["input", "output", "cacheRead", "cacheWrite", "cost"].map(
      (it) => `total(usage ->> '${it}') AS ${it}`,
    );
    const sql = `SELECT ${totals}, total(usage ->> 'cost' ISNULL) AS unpriced FROM messages
      WHERE chat_id = ? AND model NOTNULL AND status != 'streaming'`;
    return this.#db.get<Spending>(sql, chatId) as Spending;
  }

  head(chatId: string): StoredMessage | undefined {
    return this.branch(chatId, { limit: 1 })[0];
  }
}
