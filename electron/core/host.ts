import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { Conversations } from "./agent/conversations.ts";
import { HandCalls } from "./agent/hand-calls.ts";
import { ConfigFile } from "./config/config-file.ts";
import { parseServers, type ServersFile } from "./config/servers-file.ts";
import { parseSettings, type Settings, settingsOverview } from "./config/settings.ts";
import { loginEnvironment } from "./config/shell-environment.ts";
import type { VariableSources } from "./config/variables.ts";
import { watchFiles } from "./config/watch.ts";
import { Events } from "./events.ts";
import { Masker } from "./masker.ts";
import { Reaper } from "./mcp/process-tree.ts";
import { Servers } from "./mcp/servers.ts";
import { Models } from "./models/models.ts";
import { createFetch, type SystemProxy } from "./network.ts";
import { openStore, type Store } from "./store/store.ts";

export interface Ports {
  home: string;
  /** The window keeps every server running and follows the files. A command starts only what it needs. */
  frontEnd: "window" | "command";
  systemProxy?: SystemProxy;
  /** `--allow` patterns. */
  allowed?: string[];
}

export interface Host {
  home: string;
  events: Events;
  store: Store;
  files: { servers: ConfigFile<ServersFile>; settings: ConfigFile<Settings> };
  servers: Servers;
  models: Models;
  conversations: Conversations;
  handCalls: HandCalls;
  /** Starts every server and follows the configuration files. */
  goLive(): Promise<void>;
  /** Ends every turn and server, leaving nothing running. */
  close(): Promise<void>;
}

function variableSources({ home, frontEnd }: Ports): VariableSources {
  let environment: Promise<NodeJS.ProcessEnv> | undefined;
  return {
    // A command already runs in the person's shell.
    environment: () => (environment ??= frontEnd === "window" ? loginEnvironment() : Promise.resolve(process.env)),
    secret: async () => undefined,
    foyer: {
      home,
      node: process.execPath,
      samples: join(import.meta.dirname, "..", "samples").replace("app.asar", "app.asar.unpacked"),
    },
  };
}

export function createHost(ports: Ports): Host {
  const { home } = ports;
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const events = new Events();
  const store = openStore(home, (event) => events.emit(event));
  const files = {
    servers: new ConfigFile(join(home, "servers.json"), parseServers),
    settings: new ConfigFile(join(home, "settings.json"), parseSettings),
  };
  files.settings.onChange(() => events.emit({ type: "settings", settings: settingsOverview(files.settings) }));

  const masker = new Masker();
  const outside = { variables: variableSources(ports), fetch: createFetch(ports.systemProxy), masker };
  const servers: Servers = new Servers(files.servers, {
    ...outside,
    reaper: new Reaper(),
    memory: store.memory,
    restartsServers: ports.frontEnd === "window",
    onChange: () => events.emit({ type: "servers", servers: servers.overview() }),
  });
  const models = new Models(files.settings, outside);
  const services = { store, servers, models, events, masker, settings: files.settings, allowed: ports.allowed ?? [] };
  const conversations = new Conversations(services);
  const handCalls = new HandCalls(services);
  let watching: Promise<() => Promise<void>> | undefined;
  let closing: Promise<void> | undefined;

  async function close(): Promise<void> {
    await (await watching)?.();
    await Promise.all([conversations.runner.close(), handCalls.close()]);
    await servers.close();
    store.close();
  }

  return {
    home,
    events,
    store,
    files,
    servers,
    models,
    conversations,
    handCalls,
    async goLive() {
      if (closing) return;
      servers.startAll();
      watching ??= watchFiles(Object.values(files));
      await watching;
    },
    close: () => (closing ??= close()),
  };
}
