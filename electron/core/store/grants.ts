import type { SQLInputValue } from "node:sqlite";
import type { ConfirmedRead, ProjectRights } from "../../../shared/project.ts";
import type { Flow } from "../../../shared/trust.ts";
import type { Database } from "./database.ts";

export interface Grant {
  server: string;
  tool: string;
  fingerprint: string | null;
}

type Group = Pick<ProjectRights, "share" | "reads">;

const SINGLE_FLOWS = 'SELECT source AS "from", server AS "to" FROM chat_flows WHERE chat_id = ?1';

/** What a person allowed for one chat. A grant covers a tool only as it was defined when they saw it. */
export class Grants {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  #change(sql: string, chatId: string, ...values: SQLInputValue[]): void {
    if (this.#db.run(sql, chatId, ...values)) this.#db.announce({ type: "grants", chatId });
  }

  add(chatId: string, { server, tool, fingerprint }: Grant): void {
    this.#change("INSERT OR REPLACE INTO grants VALUES (?, ?, ?, ?, FALSE)", chatId, server, tool, fingerprint);
  }

  remove(chatId: string, { server, tool }: Pick<Grant, "server" | "tool">): void {
    this.#change("DELETE FROM grants WHERE (chat_id, server, tool) = (?, ?, ?)", chatId, server, tool);
  }

  /** For a tool that is the same as before but has a new fingerprint. */
  move(server: string, from: string[], to: string): void {
    const sql = "UPDATE OR REPLACE grants SET fingerprint = ? WHERE server = ? AND fingerprint = ?";
    for (const earlier of from) if (earlier !== to) this.#db.run(sql, to, server, earlier);
  }

  addFlow(chatId: string, { from, to }: Flow): void {
    this.#change("INSERT OR IGNORE INTO chat_flows VALUES (?, ?, ?)", chatId, from, to);
  }

  removeFlow(chatId: string, { from, to }: Flow): void {
    this.#change("DELETE FROM chat_flows WHERE (chat_id, source, server) = (?, ?, ?)", chatId, from, to);
  }

  /** Call it within a transaction. */
  setGroup(chatId: string, { share, reads }: Group): void {
    this.#db.run("DELETE FROM chat_shares WHERE chat_id = ?", chatId);
    this.#db.run("DELETE FROM grants WHERE chat_id = ? AND is_read", chatId);
    for (const member of share) this.#db.run("INSERT INTO chat_shares VALUES (?, ?)", chatId, member);
    for (const { server, tool, definition } of reads)
      this.#db.run("INSERT OR REPLACE INTO grants VALUES (?, ?, ?, ?, TRUE)", chatId, server, tool, definition);
    this.#db.announce({ type: "grants", chatId });
  }

  removeMember(chatId: string, member: string): void {
    this.#change("DELETE FROM chat_shares WHERE (chat_id, member) = (?, ?)", chatId, member);
  }

  #tools(chatId: string, areReads: boolean): ConfirmedRead[] {
    const sql = "SELECT server, tool, fingerprint AS definition FROM grants WHERE chat_id = ? AND is_read = ?";
    return this.#db.all(`${sql} ORDER BY rowid`, chatId, Number(areReads));
  }

  group(chatId: string): Group {
    const sql = "SELECT member FROM chat_shares WHERE chat_id = ? ORDER BY rowid";
    const share = this.#db.all<{ member: string }>(sql, chatId).map(({ member }) => member);
    return { share, reads: this.#tools(chatId, true) };
  }

  /** Those that were allowed one by one, outside the group. */
  singleTools(chatId: string): ConfirmedRead[] {
    return this.#tools(chatId, false);
  }

  singleFlows(chatId: string): Flow[] {
    return this.#db.all(SINGLE_FLOWS, chatId);
  }

  /** The single ones, and those among the group's members. */
  flows(chatId: string): Flow[] {
    const shared = `SELECT giver.member, receiver.member FROM chat_shares AS giver
      JOIN chat_shares AS receiver USING (chat_id) WHERE chat_id = ?1`;
    return this.#db.all(`${SINGLE_FLOWS} UNION ALL ${shared}`, chatId);
  }

  of(chatId: string): Grant[] {
    return this.#db.all("SELECT server, tool, fingerprint FROM grants WHERE chat_id = ?", chatId);
  }
}
