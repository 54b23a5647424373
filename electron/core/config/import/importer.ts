import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { messageOf } from "../../../../shared/errors.ts";
import type { Findings } from "../../../../shared/ipc-secrets.ts";
import type { Json, JsonObject } from "../../../../shared/json.ts";
import type { Candidate } from "../../../../shared/server.ts";
import { fingerprint } from "../../fingerprint.ts";
import { type Secrets, secretName, secretReference } from "../../secrets/secrets.ts";
import { ConfigError, type ConfigFile } from "../config-file.ts";
import type { Edit } from "../edits.ts";
import { describeTarget, literalSecrets, maskerFor } from "../entry-secrets.ts";
import { type Entry, entrySchema } from "../server-entry.ts";
import type { ServersFile } from "../servers-file.ts";
import { type FoundServer, mapText, readHostFile } from "./host-file.ts";
import { knownFiles } from "./known-hosts.ts";
import { parsePasted } from "./pasted.ts";

type Origin = Pick<Candidate, "host" | "path">;

/** An entry as it is written: without what would be assumed anyway. */
function withoutDefaults(entry: Entry): JsonObject {
  const defaults: Record<string, unknown> = entrySchema.parse({});
  const kept = Object.entries(entry).filter(
    ([key, value]) => value !== undefined && !isDeepStrictEqual(value, defaults[key]),
  );
  return Object.fromEntries(kept) as JsonObject;
}

/** The same for an entry whose secrets have moved to the keychain. */
function identity(entry: Entry): string {
  const { command, args, env, url, headers, cwd } = maskerFor(entry).maskAll(entry);
  const settings = JSON.parse(JSON.stringify({ command, args, env, url, headers, cwd }));
  return fingerprint(mapText(settings, (text) => text.replace(/\$\{secret:[^}]*\}/g, "[secret]")));
}

function details(entry: Entry): string[] {
  const { command, args, url, ...rest } = maskerFor(entry).maskAll(withoutDefaults(entry));
  return Object.entries(rest).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
}

/** Finds servers, shows them without their secrets, and adds the chosen ones to servers.json. */
export class Importer {
  readonly #file: ConfigFile<ServersFile>;
  readonly #secrets: Secrets;
  readonly #offered = new Map<string, Entry>();

  constructor(file: ConfigFile<ServersFile>, secrets: Secrets) {
    this.#file = file;
    this.#secrets = secrets;
  }

  #offer(found: (FoundServer & Origin)[], problems: string[] = []): Findings {
    this.#offered.clear();
    const present = this.#file.value.servers.map(({ name, parsed }) => ({
      name,
      is: "entry" in parsed && identity(parsed.entry),
    }));
    const candidates = found.map(({ name: wanted, parsed, host, path }): Candidate => {
      const id = crypto.randomUUID();
      const origin = { id, name: wanted, host, path };
      if ("problem" in parsed) return { ...origin, target: "", details: [], secretCount: 0, problem: parsed.problem };
      const { entry, warnings = [] } = parsed;
      const shown = {
        ...origin,
        target: describeTarget(entry),
        details: [...details(entry), ...warnings],
        secretCount: literalSecrets(entry).length,
      };
      const is = identity(entry);
      let name = wanted;
      for (let count = 2; ; count++) {
        const holder = present.find((it) => it.name === name);
        if (!holder) break;
        if (holder.is === is)
          return { ...shown, problem: `The same server is already there, or offered above, as "${name}".` };
        name = `${wanted}-${count}`;
      }
      present.push({ name, is });
      this.#offered.set(id, entry);
      return { ...shown, name, problem: null };
    });
    return { candidates, problems };
  }

  fromText(text: string): Findings {
    return this.#offer(parsePasted(text).map((server) => ({ ...server, host: "", path: "" })));
  }

  fromFile(path: string): Findings {
    if (!existsSync(path)) throw new ConfigError({ path, message: "There is no such file." });
    const found = readHostFile(path);
    if (found.length === 0) throw new Error(`There are no servers in ${path}.`);
    return this.#offer(found.map((server) => ({ ...server, host: "", path })));
  }

  fromInstalledHosts(): Findings {
    const problems: string[] = [];
    const found = knownFiles().flatMap((origin) => {
      try {
        return existsSync(origin.path) ? readHostFile(origin.path).map((server) => ({ ...server, ...origin })) : [];
      } catch (error) {
        problems.push(messageOf(error));
        return [];
      }
    });
    return this.#offer(found, problems);
  }

  async #withSecretsMoved(server: string, entry: Entry): Promise<Json> {
    let written: Json = withoutDefaults(entry);
    for (const secret of literalSecrets(entry)) {
      let name = secretName(server);
      for (let count = 2; ![undefined, secret].includes(await this.#secrets.get(name)); count++)
        name = secretName(server, String(count));
      await this.#secrets.set(name, secret);
      written = mapText(written, (text) => text.replaceAll(secret, () => secretReference(name)));
    }
    return written;
  }

  /** Returns the names that were added. */
  async add(chosen: { id: string; name: string }[], { moveSecrets }: { moveSecrets: boolean }): Promise<string[]> {
    this.#file.reload();
    const taken = new Set(this.#file.require().servers.map(({ name }) => name));
    const entries = chosen.map(({ id, name }): [string, Entry] => {
      const entry = this.#offered.get(id);
      if (!entry) throw new Error(`The preview of "${name}" is out of date. Look for it again.`);
      if (taken.has(name)) throw new Error(`There is already a server named "${name}". Choose another name.`);
      taken.add(name);
      return [name, entry];
    });
    const written = new Map<string, Json>();
    for (const [name, entry] of entries)
      written.set(name, moveSecrets ? await this.#withSecretsMoved(name, entry) : withoutDefaults(entry));
    if (written.size > 0)
      this.#file.edit(({ section }) => [...written].map(([name, entry]): Edit => [[...section, name], entry]));
    return [...written.keys()];
  }
}
