import type { ConfirmedRead } from "../../../shared/project.ts";
import type { Database } from "./database.ts";

/** A request that a script has made. `callId` is null for one of `read` or `sql`. */
export interface RecordedRequest {
  position: number;
  fingerprint: string;
  callId: string | null;
}

/** An answer that a script has been given. */
export interface RecordedAnswer {
  position: number;
  /** The answers are numbered from 0, in the order in which the script got them. */
  number: number;
  at: number;
  /** A query's rows, or its error as a string, in JSON. The same query may end otherwise the next time. */
  queried: string | null;
}

export interface ScriptGrant {
  server: string;
  tool: string;
  fingerprint: string | null;
}

/** The calls that a row of `scripts` has not heard of yet. The index keeps its finished ones from being read. */
const UNANSWERED = `script_requests AS request INDEXED BY script_requests_by_answer
  CROSS JOIN calls AS made ON made.id = request.call_id
  WHERE request.script_id = scripts.id AND request.answer_number ISNULL`;
/**
 * Those that it can hear of. One that the person denied, or that failed once they allowed it, is kept from it until
 * they have decided the rest. It would most likely end the script, and take their other rows with it.
 */
const ANSWERABLE = `${UNANSWERED} AND made.finished_at NOTNULL AND (
  made.status = 'succeeded' OR made.decided_by IS NOT 'person' OR NOT EXISTS (
    SELECT 1 FROM calls WHERE chat_id = scripts.chat_id AND status = 'awaiting_approval' AND origin_call_id = scripts.id
  ))`;

/** What it takes to run an unfinished script again. It is erased when the script's call ends. */
export class ScriptRecords {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** `id` is that of the script's own call. */
  begin(id: string, chatId: string | null): void {
    this.#db.insert("scripts", { id, chat_id: chatId });
  }

  /** The ids of those that can go on without a person or a server. */
  runnable(chatId: string): string[] {
    const sql = `SELECT id FROM scripts WHERE chat_id = ? AND iif(
      ending ISNULL,
      NOT EXISTS (SELECT 1 FROM ${UNANSWERED}) OR EXISTS (SELECT 1 FROM ${ANSWERABLE}),
      NOT EXISTS (SELECT 1 FROM ${UNANSWERED} AND made.status IN ('approved', 'running', 'in_task'))
    ) ORDER BY rowid`;
    return this.#db.all<{ id: string }>(sql, chatId).map(({ id }) => id);
  }

  /** The positions of the calls that the script can now be told of, in the order in which they ended. */
  answerable(id: string): number[] {
    const sql = `SELECT request.position FROM scripts CROSS JOIN ${ANSWERABLE} AND scripts.id = ?
      ORDER BY made.finished_at, request.position`;
    return this.#db.all<{ position: number }>(sql, id).map(({ position }) => position);
  }

  request(id: string, position: number): RecordedRequest | undefined {
    const sql =
      "SELECT position, fingerprint, call_id AS callId FROM script_requests WHERE script_id = ? AND position = ?";
    return this.#db.get(sql, id, position);
  }

  hasRequestFrom(id: string, position: number): boolean {
    return Boolean(this.#db.get("SELECT 1 FROM script_requests WHERE script_id = ? AND position >= ?", id, position));
  }

  answer(id: string, number: number): RecordedAnswer | undefined {
    const sql = `SELECT position, answer_number AS number, answered_at AS at, queried FROM script_requests
      WHERE script_id = ? AND answer_number = ?`;
    return this.#db.get(sql, id, number);
  }

  addRequest(id: string, { position, fingerprint, callId }: RecordedRequest): void {
    this.#db.insert("script_requests", { script_id: id, position, fingerprint, call_id: callId });
  }

  addAnswer(id: string, { position, number, at, queried }: RecordedAnswer): void {
    const sql = `UPDATE script_requests SET answer_number = ?, answered_at = ?, queried = ?
      WHERE script_id = ? AND position = ?`;
    this.#db.run(sql, number, at, queried, id, position);
  }

  /** How a script ended whose calls are still under way, as JSON. */
  ending(id: string): string | null {
    return this.#db.get<{ ending: string | null }>("SELECT ending FROM scripts WHERE id = ?", id)?.ending ?? null;
  }

  setEnding(id: string, ending: string): void {
    this.#db.run("UPDATE scripts SET ending = ? WHERE id = ?", ending, id);
  }

  grant(id: string, { server, tool, fingerprint }: ScriptGrant): void {
    this.#db.run("INSERT OR REPLACE INTO script_grants VALUES (?, ?, ?, ?)", id, server, tool, fingerprint);
    this.#announceGrants(id);
  }

  revoke(id: string, { server, tool }: Pick<ScriptGrant, "server" | "tool">): void {
    this.#db.run("DELETE FROM script_grants WHERE (script_id, server, tool) = (?, ?, ?)", id, server, tool);
    this.#announceGrants(id);
  }

  #announceGrants(id: string): void {
    const script = this.#db.get<{ chatId: string | null }>("SELECT chat_id AS chatId FROM scripts WHERE id = ?", id);
    if (script?.chatId) this.#db.announce({ type: "grants", chatId: script.chatId });
  }

  /** Those of the chat's unfinished scripts. */
  grantsIn(chatId: string): ({ scriptId: string } & ConfirmedRead)[] {
    const sql = `SELECT script_id AS scriptId, server, tool, fingerprint AS definition
      FROM script_grants JOIN scripts ON scripts.id = script_id WHERE chat_id = ? AND fingerprint NOTNULL`;
    return this.#db.all(sql, chatId);
  }

  isGranted(id: string, { server, tool, fingerprint }: ScriptGrant): boolean {
    const sql = "SELECT 1 FROM script_grants WHERE script_id = ? AND server = ? AND tool = ? AND fingerprint = ?";
    return Boolean(this.#db.get(sql, id, server, tool, fingerprint));
  }
}
