import type { Chat, Pin, Switch, TurnStatus } from "../../../shared/chat.ts";
import { type Database, fromJson, newId } from "./database.ts";

interface Row extends Omit<Chat, "status" | "error" | "notices" | "switchedOff" | "pins"> {
  pins: string;
  switchedOff: string;
  status: TurnStatus | null;
  error: string | null;
  notices: string | null;
}

const SELECT = `
  SELECT chats.id, title, chats.model, switched_off AS switchedOff, pins, spending_cap AS spendingCap,
    status, error, notices,
    chats.created_at AS createdAt, updated_at AS updatedAt
  FROM chats LEFT JOIN turns ON turns.id = turn_id`;

function toChat(row: Row): Chat {
  return {
    ...row,
    switchedOff: JSON.parse(row.switchedOff),
    pins: JSON.parse(row.pins),
    status: row.status ?? "done",
    error: fromJson(row.error),
    notices: fromJson(row.notices) ?? [],
  };
}

export class Chats {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  create(title: string): string {
    const id = newId();
    const now = Date.now();
    this.#db.insert("chats", { id, title, created_at: now, updated_at: now });
    return id;
  }

  find(id: string): Chat | undefined {
    const row = this.#db.get<Row>(`${SELECT} WHERE chats.id = ?`, id);
    return row && toChat(row);
  }

  get(id: string): Chat {
    const chat = this.find(id);
    if (!chat) throw new Error(`There is no chat with the id "${id}". \`foyer chats\` lists them.`);
    return chat;
  }

  /** The most recently used first. */
  list(limit = -1): Chat[] {
    return this.#db.all<Row>(`${SELECT} ORDER BY updated_at DESC, chats.rowid DESC LIMIT ?`, limit).map(toChat);
  }

  /** Chats whose title or text holds `text`, ignoring case. */
  search(text: string): Chat[] {
    const needle = text.toLowerCase();
    const texts = (chatId: string): string[] =>
      this.#db
        .all<{ text: string }>(
          `SELECT value ->> 'text' AS text FROM messages, json_each(parts)
           WHERE chat_id = ? AND value ->> 'type' = 'text'`,
          chatId,
        )
        .map((row) => row.text);
    return this.list().filter(({ id, title }) => [title, ...texts(id)].some((it) => it.toLowerCase().includes(needle)));
  }

  setModel(id: string, model: string | null): void {
    this.#db.run("UPDATE chats SET model = ? WHERE id = ?", model, id);
    this.announce(id);
  }

  setSwitchedOff(id: string, switchedOff: Switch[]): void {
    this.#db.run("UPDATE chats SET switched_off = ? WHERE id = ?", JSON.stringify(switchedOff), id);
    this.announce(id);
  }

  setPins(id: string, pins: Pin[]): void {
    this.#db.run("UPDATE chats SET pins = ? WHERE id = ?", JSON.stringify(pins), id);
    this.announce(id);
  }

  setSpendingCap(id: string, dollars: number | null): void {
    this.#db.run("UPDATE chats SET spending_cap = ? WHERE id = ?", dollars, id);
    this.announce(id);
  }

  withPins(): Chat[] {
    return this.#db.all<Row>(`${SELECT} WHERE pins != '[]'`).map(toChat);
  }

  announce(id: string): void {
    this.#db.announce({ type: "chat", chat: this.get(id) });
  }
}
