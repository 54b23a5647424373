import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import type { Notification } from "@modelcontextprotocol/client";
import type { JsonObject } from "../../../../shared/json.ts";
import type { ServerFailure } from "../../../../shared/server.ts";
import type { Masker } from "../../base/masker.ts";
import type { Fetch } from "../../base/network.ts";
import { settlesWithin } from "../../base/waiting.ts";
import { joinCommandLine } from "../../config/command-line.ts";
import type { Entry } from "../../config/server-entry.ts";
import type { VariableSources } from "../../config/variables.ts";
import type { Catalogue } from "../catalogue/listing.ts";
import { Library } from "../catalogue/resources-and-prompts.ts";
import { ToolList } from "../catalogue/tool-list.ts";
import type { Account } from "../oauth/account.ts";
import { Authorizer } from "../oauth/authorizer.ts";
import { Caller } from "../requests/caller.ts";
import type { InputServices } from "../requests/input.ts";
import { Exchange } from "../requests/requester.ts";
import type { Reaper } from "../transport/process-tree.ts";
import { ServerEnded, ServerProcess } from "../transport/server-process.ts";
import { diagnose } from "./diagnosis.ts";
import { causesOf, SignInNeeded, StepError } from "./failure.ts";
import { type Dialect, openSession, type Session } from "./handshake.ts";
import { type Launch, resolveLaunch, resolveRoots } from "./launch.ts";
import { watchLiveness } from "./liveness.ts";
import type { ServerLog } from "./server-log.ts";
import { Subscription } from "./subscription.ts";

const SUBSCRIBE_MS = 2_000;

export interface LinkServices extends InputServices {
  variables: VariableSources;
  fetch: Fetch;
  reaper: Reaper;
  /** Knows the secrets that must not reach a model even if a server repeats them. */
  masker: Masker;
  /** Without `uri`, the server's lists changed. */
  onLibraryChanged(server: string, uri?: string): void;
}

export interface Breakdown {
  failure: ServerFailure;
  needsLogin: boolean;
  /** Trying again unchanged could help. */
  isTransient: boolean;
}

export interface LinkOptions extends LinkServices {
  name: string;
  entry: Entry;
  log: ServerLog;
  account: Account;
  remembered: Dialect | undefined;
  /** These two can change while the server runs. */
  callSeconds(): number;
  watchedUris(): string[];
  onCatalogue(
    catalogue: Catalogue,
    source: { dialect: Dialect; identity: string; toolsVersion: string },
    said?: Catalogue,
  ): Promise<void>;
  onSecret(secret: string): void;
  onBroken(breakdown: Breakdown): void;
}

/** One life of a connection, from starting the server to losing it. Loaded on first use, with the SDK. */
export class Link {
  readonly tools: ToolList;
  readonly library: Library;
  readonly caller: Caller;
  readonly #options: LinkOptions;
  readonly #life = new AbortController();
  readonly #exchange: Exchange;
  readonly #firstLogId: number;
  #launch: Launch | undefined;
  #roots: JsonObject[] = [];
  #session: Session | undefined;
  #subscription: Subscription | undefined;
  #check: (() => Promise<void>) | undefined;
  #opening: Promise<unknown> = Promise.resolve();
  #closing: Promise<void> | undefined;

  constructor(options: LinkOptions) {
    this.#options = options;
    this.#firstLogId = options.log.lastId;
    const { name, callSeconds: seconds, masker } = options;
    const life = this.#life.signal;
    const client = () => this.session.client;
    const exchange = new Exchange({
      ...options,
      life,
      client,
      roots: () => this.#roots,
    });
    this.#exchange = exchange;
    this.tools = new ToolList({
      masker,
      life,
      client,
      opened: () => this.#opening,
      idle: () => exchange.idle(),
      onCatalogue: (catalogue, toolsVersion, said) => {
        const source = { dialect: this.session.bestDialect, identity: this.#launch?.identity ?? "", toolsVersion };
        return options.onCatalogue(catalogue, source, said);
      },
    });
    this.library = new Library({
      name,
      exchange,
      life,
      seconds,
      capabilities: () => client().getServerCapabilities() ?? {},
      onLateList: () => options.onLibraryChanged(name),
    });
    this.caller = new Caller({
      exchange,
      library: this.library,
      seconds,
      masker,
      session: () => this.session,
      isOpen: () => this.isOpen,
      onToolOutdated: () => this.tools.refresh(),
    });
  }

  get session(): Session {
    if (!this.#session) throw new Error(`The server "${this.#options.name}" is not connected.`);
    return this.#session;
  }

  /** False from the moment that a process is known to have ended, which is a little before `onBroken` says why. */
  get isOpen(): boolean {
    const transport = this.#session?.transport;
    return !this.#life.signal.aborted && (!(transport instanceof ServerProcess) || transport.isOpen);
  }

  /** Resolves to whether the server is ready. If it is not, `onBroken` has been told why. */
  open(): Promise<boolean> {
    const opening = this.#open();
    this.#opening = opening;
    return opening;
  }

  async #open(): Promise<boolean> {
    const { startTimeoutSeconds } = this.#options.entry;
    const signal = AbortSignal.any([this.#life.signal, AbortSignal.timeout(Math.ceil(startTimeoutSeconds * 1_000))]);
    try {
      this.#session = await this.#greet(signal);
      this.#watch(this.#session);
      await this.resubscribe();
      await this.tools.list(signal);
    } catch (error) {
      const [step, task] = this.#session
        ? (["listing", "list its tools"] as const)
        : (["handshake", "answer"] as const);
      const reason = `The server did not ${task} within ${startTimeoutSeconds} seconds.`;
      const fix =
        'Check that it speaks MCP and is not waiting for input. If it is only slow, raise "startTimeoutSeconds".';
      this.#break(signal.aborted ? new StepError(step, reason, fix) : error, step);
    }
    return !this.#life.signal.aborted;
  }

  async #greet(signal: AbortSignal): Promise<Session> {
    const { entry, variables, account, fetch, masker, onSecret } = this.#options;
    // The home's other keys are read while the server starts.
    void masker.catchUp();
    const launch = await resolveLaunch(entry, variables, onSecret);
    this.#launch = launch;
    this.#roots = (await resolveRoots(entry, variables)).map((path) => ({
      uri: pathToFileURL(path).href,
      name: basename(path),
    }));
    return openSession({
      ...this.#options,
      launch,
      signal,
      fetch: launch.type === "stdio" ? fetch : new Authorizer(account, launch).wrap(fetch),
      protocol: entry.protocol,
      startMs: entry.startTimeoutSeconds * 1_000,
      hasRoots: this.#roots.length > 0,
      onRequest: (request, cancelled) => this.#exchange.answerServer(request, cancelled),
      onNotification: (notification) => this.#notice(notification),
    });
  }

  #watch(session: Session): void {
    const { signal } = this.#life;
    const check = watchLiveness(session, {
      signal,
      isBusy: () => this.#exchange.isBusy,
      idle: () => this.#exchange.idle(),
      onLost: (error) => this.#break(error, "network"),
    });
    this.#check = check;
    this.#subscription = new Subscription(session, { signal, onGap: () => this.refresh(), onDropped: check });
  }

  /** Drops all that is known of the server's lists and resources. */
  refresh(): void {
    this.tools.refresh();
    this.#libraryChanged();
  }

  #notice({ method, params = {} }: Notification): void {
    if (method === "notifications/tools/list_changed") this.tools.refresh();
    else if (method.endsWith("/list_changed")) this.#libraryChanged();
    else if (method === "notifications/resources/updated") this.#libraryChanged(String(params.uri));
    else if (method === "notifications/message") {
      const text = typeof params.data === "string" ? params.data : JSON.stringify(params.data);
      this.#options.log.add("log", `${[params.level, params.logger].filter(Boolean).join(" ")}: ${text}`);
    }
  }

  #libraryChanged(uri?: string): void {
    this.library.forget();
    this.#options.onLibraryChanged(this.#options.name, uri);
  }

  /** Call it when the watched resources change. */
  async resubscribe(): Promise<void> {
    const covering = this.#subscription?.cover(this.#options.watchedUris());
    if (covering) await settlesWithin(covering, SUBSCRIBE_MS, this.#life.signal);
  }

  #break(error: unknown, step: "handshake" | "listing" | "network"): void {
    if (this.#life.signal.aborted) return;
    const { name, log } = this.#options;
    const launch = this.#launch;
    const stderr = log.output(this.#firstLogId);
    const command = launch?.type === "stdio" ? joinCommandLine([launch.command, ...launch.args]) : undefined;
    const failure = log.masker.maskAll({ ...diagnose(error, { name, step, launch, output: stderr }), command, stderr });
    const isMissing = error instanceof ServerEnded && "error" in error.ending;
    const needsLogin = causesOf(error).some((cause) => cause instanceof SignInNeeded);
    void this.close();
    this.#options.onBroken({
      failure,
      needsLogin,
      isTransient: !isMissing && !/file|variable|sign-in/.test(failure.step),
    });
  }

  async check(): Promise<void> {
    await this.#check?.();
  }

  close(): Promise<void> {
    this.#life.abort();
    this.#closing ??= this.#opening.then(() => this.#session?.transport.close());
    return this.#closing;
  }
}
