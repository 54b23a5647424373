import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Responses } from "../../shared/ipc.ts";
import { HandCalls } from "./calls/hand-calls.ts";
import { Housekeeping } from "./chats/housekeeping.ts";
import { Conversations } from "./chats/conversations.ts";
import { settingsOverview } from "./config/settings.ts";
import { loginEnvironment } from "./config/shell-environment.ts";
import type { VariableSources } from "./config/variables.ts";
import { watchFiles } from "./config/watch.ts";
import { LogFile } from "./diagnostics/log-file.ts";
import { recordEvents, withEntrySecrets } from "./diagnostics/record.ts";
import { Events } from "./base/events.ts";
import { Masker } from "./base/masker.ts";
import { Reaper } from "./mcp/transport/process-tree.ts";
import { Servers } from "./mcp/connection/servers.ts";
import { Builtin } from "./models/builtin/builtin.ts";
import { Models } from "./models/models.ts";
import { createFetch, type SystemProxy } from "./base/network.ts";
import { Questions } from "./mcp/requests/questions.ts";
import { sample } from "./agent/sampling.ts";
import { HomeSecrets } from "./trust/home-secrets.ts";
import { secretsAmong } from "./base/recognise-secrets.ts";
import { Secrets } from "./secrets/secrets.ts";
import { openStore, type Store } from "./store/store.ts";
import { type Files, GuardedFiles } from "./trust/guarded-files.ts";
import { followMasking } from "./trust/masked-claims.ts";
import { Trust } from "./trust/trust.ts";

export interface Ports {
  home: string;
  /** The window keeps every server running and follows the files. A command starts only what it needs. */
  frontEnd: "window" | "command";
  /** Sends the system's browser to a sign-in page, or to one that a server asks for. */
  openLink(url: string): Promise<void>;
  systemProxy?: SystemProxy;
  /** `--allow` patterns. */
  allowed?: string[];
}

export interface Host {
  home: string;
  events: Events;
  log: LogFile;
  store: Store;
  files: Files;
  config: GuardedFiles;
  trust: Trust;
  servers: Servers;
  models: Models;
  builtin: Builtin;
  secrets: Secrets;
  homeSecrets: HomeSecrets;
  variables: VariableSources;
  conversations: Conversations;
  handCalls: HandCalls;
  housekeeping: Housekeeping;
  questions: Questions;
  /** Everything that waits for a person or for a task. */
  inbox(): Responses["inbox.get"];
  /** Starts every server, picks up tasks and follows the configuration files. */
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
      // It may be a whole header or address, of which a server repeats only the key.
      for (const part of [value ?? "", ...secretsAmong({ secret: value?.trim() })]) masker.add(part);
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
  const config = new GuardedFiles(home, store);
  const { files } = config;
  files.settings.onChange(() => events.emit({ type: "settings", settings: settingsOverview(files.settings) }));

  const masker: Masker = new Masker({ learn: () => homeSecrets.learn() });
  const log = new LogFile(home, () => withEntrySecrets(masker, files.servers.value));
  recordEvents(log, events);
  const secrets = new Secrets(home, store.memory);
  const variables = variableSources(ports, secrets, masker);
  const fetch = createFetch(ports.systemProxy);
  const outside = { variables, fetch, masker };
  const questions: Questions = new Questions(
    () => events.emit({ type: "questions", questions: questions.list() }),
    ports.openLink,
  );
  const servers: Servers = new Servers(files.servers, {
    ...outside,
    home,
    secrets,
    openLink: ports.openLink,
    clientMetadataUrl: () => files.settings.value.clientMetadataUrl,
    questions,
    sample: (...request) => sample({ models, questions, store }, ...request),
    onLibraryChanged: (server, uri) =>
      uri ? conversations.attachments.markChanged({ server, uri }) : events.emit({ type: "library_changed", server }),
    introduce: (connection) => trust.claims.meet(connection),
    followMasking: (connection, said) => followMasking({ store, claims: trust.claims, masker }, connection, said),
    reaper: new Reaper(),
    memory: store.memory,
    restartsServers: ports.frontEnd === "window",
    onChange: () => events.emit({ type: "servers", servers: servers.overview() }),
  });
  const homeSecrets = new HomeSecrets({ files, secrets, variables, masker, servers });
  const onBuiltinChange = (): void => events.emit({ type: "builtin", models: builtin.overview() });
  const builtin = new Builtin({ home, fetch, onChange: onBuiltinChange });
  const models: Models = new Models(files.settings, { ...outside, builtin });
  const trust: Trust = new Trust({ store, servers, events, config });
  const services = {
    store,
    servers,
    models,
    events,
    masker,
    settings: files.settings,
    config,
    trust,
    allowed: ports.allowed ?? [],
  };
  const conversations: Conversations = new Conversations(services);
  const handCalls = new HandCalls(services);
  const housekeeping = new Housekeeping({ store, events, conversations, handCalls });
  let watching: Promise<() => Promise<void>> | undefined;
  let closing: Promise<void> | undefined;

  async function close(): Promise<void> {
    await (await watching)?.();
    await Promise.all([conversations.runner.close(), handCalls.close()]);
    await Promise.all([servers.close(), models.close(), housekeeping.close()]);
    store.close();
  }

  return {
    home,
    events,
    log,
    store,
    files,
    config,
    trust,
    servers,
    models,
    builtin,
    secrets,
    homeSecrets,
    variables,
    conversations,
    handCalls,
    housekeeping,
    questions,
    inbox() {
      const [calls, open] = [store.calls.waiting(), questions.list()];
      const chatIds = new Set([...calls, ...open].flatMap(({ chatId }) => chatId ?? []));
      return events.stamp({ calls, questions: open, chats: [...chatIds].map((id) => store.chats.get(id)) });
    },
    async goLive() {
      if (closing) return;
      servers.startAll();
      conversations.runner.resumeTasks();
      handCalls.resumeTasks();
      housekeeping.start();
      watching ??= watchFiles(Object.values(files));
      await watching;
    },
    close: () => (closing ??= close()),
  };
}
