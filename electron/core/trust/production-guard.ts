import type { Change } from "../../../shared/trust.ts";
import { fingerprint } from "../base/fingerprint.ts";
import type { Author, Guard } from "../config/config-file.ts";
import type { Edit } from "../config/edits.ts";
import { describeTarget } from "../config/entry-secrets.ts";
import { isMarked, markEdits } from "../config/production-mark.ts";
import { launchSettings } from "../config/server-entry.ts";
import type { ConfiguredServer, ServersFile } from "../config/servers-file.ts";
import type { Store } from "../store/store.ts";
import type { ProductionMark } from "../store/tables.ts";

/** An entry as marks know it. One that cannot be read has no target. */
interface Known extends Pick<ProductionMark, "name" | "target"> {
  launch: string;
  server: ConfiguredServer;
}

function knownAs(server: ConfiguredServer): Known {
  const { name, parsed } = server;
  if (!("entry" in parsed)) return { name, target: "", launch: "", server };
  const { entry } = parsed;
  return { name, target: fingerprint(describeTarget(entry)), launch: fingerprint(launchSettings(entry)), server };
}

function asProduction(server: ConfiguredServer): ConfiguredServer {
  const { parsed } = server;
  const marked = "entry" in parsed ? { entry: { ...parsed.entry, production: true } } : { production: true as const };
  return { ...server, parsed: { ...parsed, ...marked } };
}

/**
 * Keeps a server production until the person says otherwise, whenever and however its mark leaves servers.json.
 * Each mark that was ever seen is remembered by its entry's name and by its command line or address.
 */
export class ProductionGuard implements Guard<ServersFile> {
  readonly transaction: Store["transaction"];
  readonly #marks: Store["productionMarks"];
  readonly #entries: Guard<ServersFile>;
  /** Both as of the last reading. */
  #marked: Known[] = [];
  #held: Known[] = [];

  /** `entries` judges all the rest of each entry. */
  constructor(store: Store, entries: Guard<ServersFile>) {
    this.transaction = store.transaction;
    this.#marks = store.productionMarks;
    this.#entries = entries;
  }

  vet(written: ServersFile | undefined, author: Author, text: string): ServersFile | undefined {
    const vetted = this.#entries.vet(written, author, text);
    if (!written || !vetted) {
      // Whoever mends the file has not seen what became of the marks.
      this.#marked = [];
      return vetted;
    }
    const isNeeded = this.#marks.all().length > 0 || written.servers.some(({ raw }) => isMarked(raw));
    const production = this.#judge(isNeeded ? written.servers.map(knownAs) : [], author);
    return { ...vetted, servers: vetted.servers.map((it) => (production.has(it.name) ? asProduction(it) : it)) };
  }

  #judge(all: Known[], author: Author): Set<string> {
    const before = this.#marked;
    this.#marked = all.filter(({ server }) => isMarked(server.raw));
    const remains = ({ name, target }: Known): boolean =>
      this.#marked.some((it) => it.name === name && it.target === target);
    if (author !== "outside") for (const gone of before.filter((it) => !remains(it))) this.#forget(gone);

    const marks = this.#marks.all();
    const byName = all.filter((it) => this.#marked.includes(it) || marks.some(({ name }) => name === it.name));
    const orphans = marks.filter(
      ({ name, target }) => !byName.some((it) => (it.target ? it.target === target : it.name === name)),
    );
    const isRenamed = ({ target, launch }: Known): boolean =>
      target !== "" && orphans.some((mark) => mark.target === target && !mark.others.includes(launch));
    const production = all.filter((it) => byName.includes(it) || isRenamed(it));
    this.#held = production.filter((it) => it.target && !this.#marked.includes(it));
    for (const { name, target, launch } of production) {
      const others = all.filter((it) => it.target === target && it.launch !== launch && !production.includes(it));
      this.#marks.put({ name, target, others: others.map((it) => it.launch) });
    }
    return new Set(production.map(({ name }) => name));
  }

  /** With the marks that it had under earlier names, but not those of another server with the same target. */
  #forget({ name, target }: Known): void {
    const present = new Set([...this.#marked, ...this.#held].map((it) => it.name));
    for (const mark of this.#marks.all())
      if (mark.name === name || (mark.target === target && !present.has(mark.name)))
        this.#marks.delete(mark.name, mark.target);
  }

  changes(): Change[] {
    return this.#held.map(({ name, server: { raw, parsed } }) => {
      const after = "entry" in parsed ? describeTarget(parsed.entry) : "";
      const id = fingerprint(["production", name, raw]);
      return { id, kind: "production", server: name, name, before: `${after}\n"production": true`, after };
    });
  }

  /** Does nothing for a server whose mark is not held. */
  accept({ name }: Pick<Change, "name">): void {
    for (const held of this.#held) if (held.name === name) this.#forget(held);
  }

  undo({ name }: Change): Edit[] {
    return this.#held.flatMap(({ server }) => (server.name === name ? markEdits(server, true) : []));
  }
}
