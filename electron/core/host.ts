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
import { Builtin } from "./models/builtin/builtin.ts";
import { Models } from "./models/models.ts";
import { createFetch, type SystemProxy } from "./network.ts";
import type { Questions } from "./questions.ts";
import { Secrets } from "./secrets/secrets.ts";
import { openStore, type Store } from "./store/store.ts";

export interface Ports {
  home: string;
  /** The window keeps every server running and follows the files. A command starts only what it needs. */
  frontEnd: "window" | "command";
  /** Sends the system's browser to a sign-in page. */
  openLink(url: string): Promise<void>;
  /** Given by a front end that can put servers' questions to a person. */
  questions?: Questions;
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
  builtin: Builtin;
  secrets: Secrets;
  variables: VariableSources;
  conversations: Conversations;
  handCalls: HandCalls;
  /** Starts every server and follows the configuration files. */
  goLive(): Promise<void>;
  /** Ends every turn and server, leaving nothing running. */
  close(): Promise<void>;
}

function variableSources({ home, frontEnd }: Ports, secrets: Secrets, masker: Masker): VariableSources {
  let environment: Promise<NodeJS.ProcessEnv> | undefined;
  return {
    // A command already runs in the person's shell.
    environment: () => (environment ??= frontEnd === "window" ? loginEnvironment() : Promise.resolve(process.env)),
    async secret(name) {
      const value = await secrets.get(name);
      masker.add(value ?? "");
      return value;
    },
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
  const secrets = new Secrets(home);
  const variables = variableSources(ports, secrets, masker);
  const fetch = createFetch(ports.systemProxy);
  const outside = { variables, fetch, masker };
  const servers: Servers = new Servers(files.servers, {
    ...outside,
    home,
    secrets,
    openLink: ports.openLink,
    clientMetadataUrl: () => files.settings.value.clientMetadataUrl,
    questions: ports.questions,
    reaper: new Reaper(),
    memory: store.memory,
    restartsServers: ports.frontEnd === "window",
    onChange: () => events.emit({ type: "servers", servers: servers.overview() }),
  });
  const onBuiltinChange = (): void => events.emit({ type: "builtin", models: builtin.overview() });
  const builtin = new Builtin({ home, fetch, onChange: onBuiltinChange });
  const models = new Models(files.settings, { ...outside, builtin });
  const services = { store, servers, models, events, masker, settings: files.settings, allowed: ports.allowed ?? [] };
  const conversations = new Conversations(services);
  const handCalls = new HandCalls(services);
  let watching: Promise<() => Promise<void>> | undefined;
  let closing: Promise<void> | undefined;

  async function close(): Promise<void> {
    await (await watching)?.();
    await Promise.all([conversations.runner.close(), handCalls.close()]);
    await Promise.all([servers.close(), models.close()]);
    store.close();
  }

  return {
    home,
    events,
    store,
    files,
    servers,
    models,
    builtin,
    secrets,
    variables,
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
