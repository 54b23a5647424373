import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { type Place, SINGLES } from "../../../shared/search.ts";
import type { Database } from "./database.ts";

const INDEXED_CHARACTERS = 2_000_000;
const PASSAGE_LENGTH = 8_000;
const BATCH_LENGTH = 16_000;
const SLICE_MS = 6;
const STINT_MS = 1_000;
/** Longer than SQLite sleeps between two tries for a lock. */
const REST_MS = 110;

/** The `deleted_at` of a chat that is being imported: it is hidden, but its time to be erased never comes. */
export const ARRIVING = Number.MAX_SAFE_INTEGER;
/** Until such a chat is whole, its results may lack their calls. */
const IS_READY = `chat_id NOT IN (SELECT id FROM chats WHERE deleted_at = ${ARRIVING})`;

/** Stands between characters that count as a word each, since SQLite would take a run of them for one word. */
const GAP = "\x01";
const SINGLE = new RegExp(`[${SINGLES}]\\ufe0f?`, "gu");

export function withGaps(text: string): string {
  return text.replace(SINGLE, (single) => GAP + single.replace("\ufe0f", "") + GAP);
}

export function withoutGaps(text: string): string {
  return text.replaceAll(GAP, "");
}

/** Cuts at a line's end where it can, else at a space. */
function* passagesOf(text: string): Generator<string> {
  for (let start = 0; start < text.length; ) {
    const most = text.slice(start, start + PASSAGE_LENGTH);
    const ends = most.length < PASSAGE_LENGTH ? [] : ["\n", " ", ","].map((it) => most.lastIndexOf(it) + 1);
    const length = ends.find((end) => end > PASSAGE_LENGTH / 2) ?? most.length;
    yield most.slice(0, length);
    start += length;
  }
}

/** Repeats `step` until it returns false, in transactions so short that the process stays responsive. */
export async function inSlices(db: Database, step: () => boolean): Promise<void> {
  let restAt = performance.now() + STINT_MS;
  for (let hasMore = true; hasMore && db.isOpen; await setImmediate()) {
    db.transaction(() => {
      const deadline = performance.now() + SLICE_MS;
      do hasMore = step();
      while (hasMore && performance.now() < deadline);
    });
    // Another process that waits for the lock would hardly ever find it free between two slices.
    if (hasMore && performance.now() > restAt) restAt = await sleep(REST_MS).then(() => performance.now() + STINT_MS);
  }
}

/** Text is queued in the transaction that stores it, and indexed later, so that no turn waits for the index. */
export class SearchIndex {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  add({ chatId, messageId, contentId }: Place, text: string): void {
    for (const passage of passagesOf(text.slice(0, INDEXED_CHARACTERS)))
      this.#db.insert("unindexed", { chat_id: chatId, message_id: messageId, content_id: contentId, text: passage });
  }

  /** Says which message some queued content went with. A result's message is found through its call. */
  attach(contentId: string, messageId: string): void {
    this.#db.run(
      "UPDATE unindexed SET message_id = ? WHERE content_id = ? AND message_id ISNULL",
      messageId,
      contentId,
    );
  }

  setTitle(chatId: string, title: string): void {
    for (const table of ["unindexed", "passages"])
      this.#db.run(`DELETE FROM ${table} WHERE chat_id = ? AND message_id ISNULL AND content_id ISNULL`, chatId);
    this.add({ chatId, messageId: null, contentId: null }, title);
  }

  /** Several passages go in one statement, since FTS5 writes a segment for each statement. */
  #indexSome(): boolean {
    // The plus drops the column's affinity, which would keep SQLite from using the index on results.
    const sql = `
      SELECT id, chat_id AS chatId, content_id AS contentId, text,
        coalesce(message_id, (SELECT message_id FROM calls WHERE result ->> 'id' = +content_id)) AS messageId
      FROM unindexed WHERE id > ? AND ${IS_READY} ORDER BY id`;
    const batch: (string | null)[][] = [];
    let lastId = 0;
    for (let length = 0; length < BATCH_LENGTH; ) {
      const next = this.#db.get<Place & { id: number; text: string }>(sql, lastId);
      if (!next) break;
      const { id, chatId, messageId, contentId, text } = next;
      lastId = id;
      length += text.length;
      // What a view fetched for itself has no place in the conversation.
      if (messageId || !contentId) batch.push([chatId, messageId, contentId, withGaps(withoutGaps(text).normalize())]);
    }
    this.#db.run(
      `INSERT INTO passages (chat_id, message_id, content_id, text)
       SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3 FROM json_each(?)`,
      JSON.stringify(batch),
    );
    return this.#db.run(`DELETE FROM unindexed WHERE id <= ? AND ${IS_READY}`, lastId);
  }

  async catchUp(): Promise<void> {
    if (this.#db.get(`SELECT 1 FROM unindexed WHERE ${IS_READY}`)) await inSlices(this.#db, () => this.#indexSome());
  }
}
