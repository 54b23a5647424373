import { isSwitchedOff } from "../../../shared/chat.ts";
import { messageOf } from "../../../shared/errors.ts";
import { stripHidden } from "../../../shared/hidden-characters.ts";
import { SKILL_FILE, serverSkillId } from "../../../shared/skill.ts";
import { fingerprint } from "../base/fingerprint.ts";
import { settlesWithin } from "../base/waiting.ts";
import type { ServedSkills } from "../mcp/catalogue/served-skills.ts";
import type { Connection } from "../mcp/connection/connection.ts";
import type { Servers } from "../mcp/connection/servers.ts";
import type { Scope } from "../scope/scope.ts";
import type { Store } from "../store/store.ts";
import type { SkillEntry } from "../store/tables.ts";
import type { Skill } from "./skill.ts";
import { usableName } from "./skill-file.ts";

const COMMAND_PATIENCE_SECONDS = 10;
const MAX_PATH_IN_NAME = 100;

export type ServerScope = Pick<Scope, "offered" | "switchedOff">;

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

function segmentsOf(uri: string): string[] {
  return (URL.parse(uri)?.href ?? uri).split("/").map(decoded);
}

/** Each file by its path from the skill's root. */
function filesOf({ uri, files }: SkillEntry): Map<string, SkillEntry["files"][number]> {
  const depth = segmentsOf(uri).length - 1;
  return new Map(files.map((file) => [segmentsOf(file.uri).slice(depth).join("/"), file]));
}

/**
 * `SERVER:NAME`, which no folder's skill can be called. Those of one server that share a name are all called by their
 * paths instead, so that none is preferred.
 */
function namesOf(server: string, entries: SkillEntry[]): string[] {
  const tried = entries.map(({ uri }) => {
    const folders = segmentsOf(uri).filter((it) => it && it !== SKILL_FILE && !it.endsWith(":"));
    const path = usableName(folders.join(".").slice(-MAX_PATH_IN_NAME));
    return [usableName(folders.at(-1) ?? ""), path, `${path}.${fingerprint(uri).slice(0, 12)}`];
  });
  const uses = Map.groupBy(
    tried.flatMap((names) => [...new Set(names)]),
    (name) => name,
  );
  const label = server.normalize().replace(/[\s/:%]/g, encodeURIComponent);
  return tried.map((names) => `${label}:${names.find((name) => uses.get(name)?.length === 1) ?? names.at(-1)}`);
}

/** The skills that servers serve. Their entries are stored, so that a turn begins without asking any server. */
export class ServerSkills {
  readonly #store: Store;
  readonly #servers: Servers;

  constructor({ store, servers }: { store: Store; servers: Servers }) {
    this.#store = store;
    this.#servers = servers;
  }

  #inScope({ offered, switchedOff }: ServerScope): Connection[] {
    return this.#servers.all().filter(({ name }) => offered.includes(name) && !isSwitchedOff(switchedOff, name, null));
  }

  #entriesOf({ name, launchFingerprint }: Connection): SkillEntry[] {
    const stored = this.#store.skillListings.get(name);
    return stored?.launch === launchFingerprint ? stored.entries : [];
  }

  /** For an answer that comes from `ask`, unless the server was removed or pointed elsewhere meanwhile. */
  async #update<T>(connection: Connection, ask: Promise<T>, change: (answer: T) => SkillEntry[]): Promise<T> {
    const { name: server, launchFingerprint: launch } = connection;
    const answer = await ask;
    if (this.#servers.find(server)?.launchFingerprint === launch)
      this.#store.transaction(() => this.#store.skillListings.put({ server, launch, entries: change(answer) }));
    return answer;
  }

  async #extensionOf(connection: Connection, signal?: AbortSignal): Promise<ServedSkills> {
    const skills = await (await connection.ready(signal)).skills();
    if (!skills) throw new Error(`The server "${connection.name}" serves no skills.`);
    return skills;
  }

  async #list(connection: Connection): Promise<void> {
    const skills = await (await connection.ready()).skills();
    const known = this.#entriesOf(connection);
    if (!skills && known.length === 0) return;
    const isWanted = ({ uri, isAdded }: SkillEntry): unknown =>
      isAdded || this.#store.acceptedSkills.get(serverSkillId(connection.name, uri));
    await this.#update(connection, skills?.list(known.filter(isWanted)) ?? Promise.resolve([]), (listed) => {
      const added = this.#entriesOf(connection).filter(({ isAdded }) => isAdded);
      const isAdded = (uri: string): boolean => added.some((it) => it.uri === uri);
      const meanwhile = added.filter(({ uri }) => ![...known, ...listed].some((it) => it.uri === uri));
      return [...listed.map((it) => (isAdded(it.uri) ? { ...it, isAdded: true as const } : it)), ...meanwhile];
    });
  }

  /**
   * Asks every server side by side, and says which of those with skills did not answer. The window waits for none, and
   * asks again when it hears that a server or its list has come. It starts a sleeping one only if its skills are unknown.
   */
  async refresh(scope: ServerScope, frontEnd: "window" | "command"): Promise<string[]> {
    const problems = this.#inScope(scope).map(async (connection) => {
      // A command would start it, and wait, only to hear that again.
      if (connection.cache.value?.hasSkills === false && this.#entriesOf(connection).length === 0) return [];
      if (connection.status === "sleeping") {
        const isListed = this.#store.skillListings.get(connection.name)?.launch === connection.launchFingerprint;
        if (connection.hasSkills === false || (isListed && frontEnd === "window")) return [];
        connection.start();
      }
      try {
        if (frontEnd === "window") {
          if (!connection.client) throw new Error(connection.whyUnavailable());
          await connection.client.resourcesAndPrompts.withoutWaiting("skills", () => this.#list(connection));
        } else {
          const listing = this.#list(connection);
          if (await settlesWithin(listing, COMMAND_PATIENCE_SECONDS * 1_000)) await listing;
          else throw new Error(`It did not answer within ${COMMAND_PATIENCE_SECONDS} seconds.`);
        }
        return [];
      } catch (error) {
        if (!connection.client?.hasSkills && this.#entriesOf(connection).length === 0) return [];
        return `The skills of "${connection.name}" may be missing or out of date. ${messageOf(error)}`;
      }
    });
    return (await Promise.all(problems)).flat();
  }

  /** Asks for one skill, listed or not, and stores what the server says of it now. */
  async #get(
    connection: Connection,
    uri: string,
    more: Partial<SkillEntry>,
    signal?: AbortSignal,
  ): Promise<SkillEntry> {
    const asking = (await this.#extensionOf(connection, signal)).get(uri, signal);
    const entry = await this.#update(connection, asking, (found) => {
      const known = this.#entriesOf(connection);
      const at = known.findIndex((it) => it.uri === uri);
      const now = found ? [{ isAdded: known[at]?.isAdded, ...found, uri, ...more }] : [];
      return at < 0 ? [...known, ...now] : known.toSpliced(at, 1, ...now);
    });
    if (!entry) throw new Error(`The server "${connection.name}" has no skill at ${uri}.`);
    return entry;
  }

  /** Takes in a skill that its server does not list. */
  async add(scope: ServerScope, server: string, uri: string): Promise<void> {
    const connection = this.#inScope(scope).find(({ name }) => name === server);
    if (!connection) throw new Error(`No server named "${server}" is on here.`);
    await this.#get(connection, uri, { isAdded: true });
  }

  /** As their servers last listed them. */
  known(scope: ServerScope): Skill[] {
    return this.#inScope(scope).flatMap((connection) => {
      const entries = this.#entriesOf(connection);
      const names = namesOf(connection.name, entries);
      return entries.map((entry, at) => this.#skillOf(connection, entry, names[at] ?? ""));
    });
  }

  #skillOf(connection: Connection, listed: SkillEntry, name: string): Skill {
    const { uri, frontMatter, files, problem } = listed;
    const server = connection.name;
    let entry = listed;
    return {
      outline: {
        id: serverSkillId(server, uri),
        name,
        description: stripHidden(frontMatter.description).replace(/\s+/g, " ").trim(),
        source: "server",
        server,
        location: uri,
        digest: fingerprint([frontMatter, files]),
        isManual: String(frontMatter["disable-model-invocation"]) === "true",
        problem: problem ? { path: uri, message: problem } : null,
        warnings: "allowed-tools" in frontMatter ? ["Its allowed-tools grants nothing. Calls ask as usual."] : [],
      },
      refresh: async (signal) => {
        entry = await this.#get(connection, uri, {}, signal);
      },
      async manifest() {
        if (entry.problem) throw new Error(entry.problem);
        const digests = new Map([...filesOf(entry)].map(([path, { digest }]) => [path, digest]));
        const fields = Object.entries(entry.frontMatter).sort(([a], [b]) => (a < b ? -1 : 1));
        return { digests, frontMatter: fields.map(([key, it]) => `${key}: ${JSON.stringify(it)}\n`).join("") };
      },
      read: async (path, signal) => {
        const file = filesOf(entry).get(path);
        if (!file) throw new Error(`The skill has no file named ${JSON.stringify(path)}.`);
        const bytes = await (await this.#extensionOf(connection, signal))
          .read(entry, file.uri, signal)
          .catch((error) => {
            throw new Error(`The server "${server}" did not give ${path} as it lists it. ${messageOf(error)}`);
          });
        return { path, bytes };
      },
    };
  }
}
