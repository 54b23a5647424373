import type { Database } from "./database.ts";

export interface Definition {
  /** A tool's name, or one that `ServerClaims` keeps for the server's instructions or its description. */
  name: string;
  fingerprint: string;
  text: string;
}

/** What each server said of itself when it was first seen, or when a person last accepted a change. */
export class Definitions {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  get(server: string, name: string): Definition | undefined {
    return this.#db.get("SELECT name, fingerprint, text FROM definitions WHERE server = ? AND name = ?", server, name);
  }

  fingerprints(server: string): Set<string> {
    const rows = this.#db.all<Definition>("SELECT fingerprint FROM definitions WHERE server = ?", server);
    return new Set(rows.map(({ fingerprint }) => fingerprint));
  }

  set(server: string, { name, fingerprint, text }: Definition): void {
    this.#db.run("INSERT OR REPLACE INTO definitions VALUES (?, ?, ?, ?)", server, name, fingerprint, text);
  }
}
