import type { ListProblems } from "../../../../shared/catalogue.ts";
import { isSwitchedOff, type Switch } from "../../../../shared/chat.ts";
import { messageOf } from "../../../../shared/errors.ts";
import type { Responses } from "../../../../shared/ipc.ts";
import type { DownServer, ServersOverview, Tool } from "../../../../shared/server.ts";
import type { ConfigFile } from "../../config/config-file.ts";
import { entryProblems, type ServersFile } from "../../config/servers-file.ts";
import type { ListKind, Lists } from "../catalogue/resources-and-prompts.ts";
import { resolveLaunch } from "../launch/launch.ts";
import { Connection, type ConnectionServices } from "./connection.ts";

// A command's servers have only just been started, so what they said last time may be out of date.
const COMMAND_GRACE_MS = 3_000;

export interface ServerTool {
  server: string;
  definition: Tool;
}

/** A connection for each entry of servers.json, kept in step with the file. */
export class Servers {
  readonly #file: ConfigFile<ServersFile>;
  readonly #services: ConnectionServices;
  readonly #leaving = new Set<Promise<unknown>>();
  #connections = new Map<string, Connection>();
  #startsAll = false;

  constructor(file: ConfigFile<ServersFile>, services: ConnectionServices) {
    this.#file = file;
    this.#services = services;
    this.#apply();
    file.onChange(() => this.reconsider());
  }

  /** Call it when the settings change, since they say which servers may sleep. */
  reconsider(): void {
    this.#apply();
    this.#services.onChange();
  }

  /** Another process may have started a server that sleeps here, and found other tools. */
  catchUp(): void {
    const changed = this.all().filter(
      ({ status, cache, launchFingerprint }) => status === "sleeping" && cache.load(launchFingerprint),
    );
    if (changed.length > 0) this.#services.onChange();
  }

  #apply(): void {
    const previous = this.#connections;
    const connections = new Map<string, Connection>();
    const toStart: Connection[] = [];
    for (const { name, parsed } of this.#file.value.servers) {
      const existing = previous.get(name);
      const connection = existing ?? new Connection(name, parsed, this.#services);
      connections.set(name, connection);
      if (!existing || existing.update(parsed)) toStart.push(connection);
    }
    this.#connections = connections;
    for (const [name, connection] of previous) {
      if (!connections.has(name)) this.#dismiss(connection);
    }
    if (this.#startsAll) for (const connection of toStart) connection.startUnlessSleeping();
  }

  #dismiss(connection: Connection): void {
    const leaving: Promise<unknown> = connection
      .stop()
      .then(() => connection.account.close())
      .finally(() => this.#leaving.delete(leaving));
    this.#leaving.add(leaving);
  }

  all(): Connection[] {
    return [...this.#connections.values()];
  }

  find(name: string): Connection | undefined {
    return this.#connections.get(name);
  }

  get(name: string): Connection {
    const connection = this.find(name);
    if (!connection) throw new Error(`There is no server named "${name}" in ${this.#file.path}.`);
    return connection;
  }

  overview(): ServersOverview {
    const { path, problem, value } = this.#file;
    const servers = this.all().map((connection) => connection.describe());
    return { path, problem, entryProblems: problem ? [] : entryProblems(value), servers };
  }

  /** Starts every server that may not sleep, side by side, and from now on each one that the file gains. */
  startAll(): void {
    this.#startsAll = true;
    for (const connection of this.all()) connection.startUnlessSleeping();
  }

  /** Resolves to the servers, or `only` those that are named, when each is ready or has failed. */
  async connectAll(only?: string[]): Promise<Connection[]> {
    const connections = this.all().filter(({ name }) => only?.includes(name) ?? true);
    const releases = connections.map((connection) => connection.hold());
    await Promise.allSettled(connections.map((connection) => connection.ready()));
    for (const release of releases) release();
    return connections;
  }

  check(): void {
    for (const connection of this.all()) void connection.check();
  }

  async signIn(name: string, scopes: string[] = []): Promise<void> {
    const connection = this.get(name);
    const { entry, account } = connection;
    if (!entry || entry.disabled) throw new Error(connection.whyUnavailable());
    const launch = await resolveLaunch(entry, this.#services.variables, (secret) => connection.hide(secret));
    if (launch.type === "stdio") throw new Error(`"${name}" is a local server, which takes its keys from its "env".`);
    // Only the server's refusal says where to sign in, and for which scopes.
    if (!account.challenge.resourceMetadataUrl) await connection.ready().catch(() => {});
    await account.signIn(launch, scopes);
    // What a server offers can depend on who asks, and with which scopes.
    connection.client?.refresh();
    connection.start();
  }

  async signOut(name: string): Promise<void> {
    const connection = this.get(name);
    await connection.stop();
    await connection.account.signOut();
    if (this.#startsAll) connection.start();
  }

  #enabled(switchedOff: Switch[]): Connection[] {
    return this.all().filter(({ name, status }) => status !== "disabled" && !isSwitchedOff(switchedOff, name, null));
  }

  /** Readies the servers for a turn. */
  async prepare(signal: AbortSignal, switchedOff: Switch[] = []): Promise<void> {
    const graceMs = this.#startsAll ? 0 : COMMAND_GRACE_MS;
    await Promise.all(this.#enabled(switchedOff).map((connection) => connection.prepare(graceMs, signal)));
  }

  /**
   * The tools that a turn can offer, in a stable order, and the servers that it goes without. One that is down keeps
   * the tools that it last had, so that its going and coming leave the start of a request as it was, and cached.
   */
  catalogue(switchedOff: Switch[] = []): { tools: ServerTool[]; servers: string[]; down: DownServer[] } {
    const enabled = this.#enabled(switchedOff).sort((a, b) => (a.name < b.name ? -1 : 1));
    const known = enabled.filter(({ hasListed }) => hasListed);
    return {
      tools: known
        .flatMap(({ name, tools }) => tools.map((definition) => ({ server: name, definition })))
        .filter(
          ({ server, definition }) =>
            (definition.visibility?.includes("model") ?? true) && !isSwitchedOff(switchedOff, server, definition.name),
        ),
      servers: known.map(({ name }) => name),
      down: enabled.flatMap(({ name, status, tools }) =>
        status === "ready" ||
        status === "sleeping" ||
        status === "disabled" ||
        (status === "connecting" && tools.length > 0)
          ? []
          : { server: name, status },
      ),
    };
  }

  /**
   * Asks every server side by side. One that fails costs only its own items. A command waits for a slow one, but the
   * window asks again when it hears that the server or its list has come. A sleeping server is started only for a list
   * that it may have and that is not known, and only if it is among those `wanted`.
   */
  async #gather<Kind extends ListKind>(
    kind: Kind,
    wanted?: string[],
  ): Promise<{ items: Lists[Kind]; problems: ListProblems }> {
    const problems: ListProblems = [];
    const lists = this.all().map(async (connection) => {
      if (connection.status === "sleeping") {
        const known =
          kind === "prompts" ? connection.cache.prompts : connection.cache.value?.hasResources ? undefined : [];
        if (known || wanted?.includes(connection.name) === false) return known ?? [];
        connection.start();
      }
      if (!this.#startsAll) await connection.settle(COMMAND_GRACE_MS);
      if (connection.status === "disabled") return [];
      try {
        const resourcesAndPrompts = connection.client?.resourcesAndPrompts;
        if (!resourcesAndPrompts) throw new Error(connection.whyUnavailable());
        return await (this.#startsAll ? resourcesAndPrompts.listWithoutWaiting(kind) : resourcesAndPrompts[kind]());
      } catch (error) {
        problems.push({ server: connection.name, message: connection.log.masker.mask(messageOf(error)) });
        return [];
      }
    });
    return { items: (await Promise.all(lists)).flat() as Lists[Kind], problems };
  }

  async resources(wanted?: string[]): Promise<Responses["resources.list"]> {
    const [resources, templates] = await Promise.all([
      this.#gather("resources", wanted),
      this.#gather("templates", wanted),
    ]);
    const more = templates.problems.filter(({ server }) => !resources.problems.some((it) => it.server === server));
    return { resources: resources.items, templates: templates.items, problems: [...resources.problems, ...more] };
  }

  async prompts(): Promise<Responses["prompts.list"]> {
    const { items, problems } = await this.#gather("prompts");
    return { prompts: items, problems };
  }

  async close(): Promise<void> {
    this.#startsAll = false;
    const connections = this.all();
    this.#connections = new Map();
    for (const connection of connections) this.#dismiss(connection);
    await Promise.all(this.#leaving);
  }
}
