import { messageOf } from "../../../../shared/errors.ts";
import { rounded } from "../../../../shared/json.ts";
import type { Server, ServerFailure, ServerState, Tool } from "../../../../shared/server.ts";
import { fingerprint } from "../../base/fingerprint.ts";
import { yieldToEventLoop } from "../../base/slices.ts";
import { settlesWithin } from "../../base/waiting.ts";
import { describeTarget } from "../../config/entry-secrets.ts";
import { allowsTool, type Entry, idleSecondsOf, launchSettings, transportOf } from "../../config/server-entry.ts";
import type { ParsedEntry } from "../../config/servers-file.ts";
import type { Settings } from "../../config/settings.ts";
import { secretNamesIn } from "../../config/variables.ts";
import type { ServerCache } from "../../store/tables.ts";
import type { Catalogue } from "../catalogue/listing.ts";
import { Account, type AccountServices } from "../oauth/account.ts";
import { ServerLog } from "../transport/server-log.ts";
import { IdleTimer } from "./idle-timer.ts";
import type { ClientFailure, ServerClient, ServerClientServices } from "./server-client.ts";
import { ToolCache } from "./tool-cache.ts";

const MAX_LOCAL_RETRIES = 5;
const MAX_BACKOFF_MS = 30_000;
const STABLE_AFTER_MS = 30_000;
const OUTPUT_POLL_MS = 300;

export interface ConnectionServices extends ServerClientServices, AccountServices {
  /** Whether a server that fails is started again unasked. A command has no use for that. */
  restartsServers: boolean;
  settings(): Settings;
  /** Whether a call or a turn depends on the server, or one of the chats that watch its resources is still there. */
  isNeeded(server: string, watchers: string[]): boolean;
  /** Records a server's tools unless it is known. It is awaited before the server counts as ready, and before a turn. */
  recordTools(connection: Connection): Promise<void>;
  /** Keeps what a person accepted of a server when only the masking of its listing has changed. */
  followMasking(connection: Connection, unmasked: Catalogue): void;
}

type State =
  | { status: "stopped" }
  | { status: "connecting"; since: number; firstLogId: number; done: Promise<void> }
  | { status: "ready"; since: number; client: ServerClient }
  | { status: "failed" | "needs_login"; failure: ServerFailure; retryAt: number | null };

/** One entry of servers.json: its state, its tools, and when to try again. */
export class Connection {
  readonly name: string;
  readonly log: ServerLog;
  readonly account: Account;
  readonly cache: ToolCache;
  readonly #services: ConnectionServices;
  readonly #watched = new Map<string, string[]>();
  readonly #idleTimer = new IdleTimer({ isNeeded: () => this.#isNeeded(), onIdle: () => this.#sleep() });
  #parsed: ParsedEntry;
  /** Null for a server that is kept running. */
  #idleSeconds: number | null = null;
  #state: State = { status: "stopped" };
  #failures = 0;
  #timer: NodeJS.Timeout | undefined;
  /** Replaced whenever an attempt ends, so that one still loading knows that it is no longer wanted. */
  #attempt: { client?: ServerClient } = {};
  #previousEnded: Promise<unknown> = Promise.resolve();

  constructor(name: string, parsed: ParsedEntry, services: ConnectionServices) {
    this.name = name;
    this.#parsed = parsed;
    this.#services = services;
    this.log = new ServerLog(services.masker);
    this.account = new Account(name, services);
    this.cache = new ToolCache(name, services.tables.serverCaches);
    this.cache.load(this.launchFingerprint);
    this.#followIdleSetting();
  }

  get #cached(): ServerCache | undefined {
    return this.cache.value;
  }

  get entry(): Entry | undefined {
    return "entry" in this.#parsed ? this.#parsed.entry : undefined;
  }

  /** Of the launch settings as they are written, whatever their variables hold. */
  get launchFingerprint(): string {
    return fingerprint(this.entry ? launchSettings(this.entry) : this.#parsed);
  }

  get callSeconds(): number {
    return this.entry?.timeoutSeconds ?? 0;
  }

  get status(): ServerState["status"] {
    return this.#publicState().status;
  }

  /** Every tool that the server has, or had when it last ran. */
  get allTools(): Tool[] {
    return this.cache.tools(this.entry?.modelReadsResources ?? false);
  }

  get tools(): Tool[] {
    const { entry } = this;
    return entry && !entry.disabled ? this.allTools.filter(({ name }) => allowsTool(entry, name)) : [];
  }

  /** Only while the server is ready. */
  get client(): ServerClient | undefined {
    return this.#state.status === "ready" ? this.#state.client : undefined;
  }

  get instructions(): string {
    return this.#cached?.instructions ?? "";
  }

  /** Undefined until the server has been asked. */
  get purpose(): string | undefined {
    return this.#cached?.purpose;
  }

  /** Whether it has listed its tools under its present launch settings, now or in an earlier run. */
  get hasListed(): boolean {
    return Boolean(this.entry && this.#cached);
  }

  /** Undefined unless it is ready or sleeping, or if it last ran under a release that did not look. */
  get hasSkills(): boolean | undefined {
    return this.client || this.status === "sleeping" ? this.#cached?.hasSkills : undefined;
  }

  /** A server's own log hides even a password that is an ordinary word. */
  hide(secret: string): void {
    this.#services.masker.add(secret);
    this.log.masker.add(secret);
  }

  /** Has the server announce changes to these resources, in place of those that the chat watched before. */
  async watch(chatId: string, uris: string[]): Promise<void> {
    if (String(this.#watched.get(chatId) ?? []) === String(uris)) return;
    this.#watched.set(chatId, uris);
    await this.#attempt.client?.resubscribe();
  }

  /**
   * Covers everything that a person's approval of a call was based on. Until the server has started, its variables
   * are taken to hold what they did last time, so compare again once it is ready.
   */
  fingerprintOf(tool: Tool): string {
    return fingerprint([this.launchFingerprint, this.#cached?.identity, rounded(tool)]);
  }

  #publicState(): ServerState {
    const state = this.#state;
    if ("problem" in this.#parsed) {
      const failure = (fix: string, reason: string): ServerFailure => ({ step: "file", reason, fix, stderr: [] });
      const { problem, isHeld } = this.#parsed;
      return isHeld
        ? {
            status: "needs_trust",
            failure: failure("Review it under Rules in the window, or with `foyer trust`.", problem),
          }
        : { status: "failed", failure: failure("Correct the entry in servers.json.", problem), retryAt: null };
    }
    if (this.#parsed.entry.disabled) return { status: "disabled" };
    if (state.status === "stopped" && this.#idleSeconds !== null && this.#cached) return { status: "sleeping" };
    if (state.status === "stopped") return { status: "connecting", since: Date.now(), stderr: [] };
    if (state.status === "connecting")
      return { status: "connecting", since: state.since, stderr: this.log.output(state.firstLogId) };
    return state.status === "ready" ? { status: "ready", protocol: state.client.session.protocol } : state;
  }

  get isProduction(): boolean {
    return ("entry" in this.#parsed ? this.#parsed.entry : this.#parsed).production ?? false;
  }

  describe(): Server {
    const { entry } = this;
    const transport = entry ? transportOf(entry) : "stdio";
    const { clientId = "", redirectUri = "", assumeS256 = false } = entry?.oauth ?? {};
    const origin = entry?.installed;
    return {
      name: this.name,
      target: entry ? describeTarget(entry) : "",
      transport: this.#cached?.handshakeMode === "sse" ? "sse" : transport,
      state: this.#publicState(),
      signIn: this.account.state,
      signInSettings: { clientId, redirectUri, assumeS256 },
      secrets: secretNamesIn(entry),
      instructions: this.instructions,
      purpose: this.purpose ?? "",
      roots: entry?.roots ?? [],
      modelReadsResources: entry?.modelReadsResources ?? false,
      isProduction: this.isProduction,
      sandbox: entry?.sandbox ?? null,
      startOnUse: entry?.startOnUse ?? null,
      idleSeconds: this.#idleSeconds,
      installed: origin && { from: origin.from, name: origin.name, version: origin.version },
      toolCount: this.tools.length,
      toolsVersion: fingerprint([
        this.#cached?.toolsVersion,
        entry?.disabledTools,
        entry?.enabledTools,
        entry?.modelReadsResources,
      ]),
      warnings: [...(("entry" in this.#parsed && this.#parsed.warnings) || []), ...(this.#cached?.warnings ?? [])],
    };
  }

  #enter(state: State): void {
    clearTimeout(this.#timer);
    this.#state = state;
    this.#watchIdleness();
    this.#services.onChange();
  }

  /** Also takes in changed settings. Returns whether the server is stopped and may now have to start. */
  update(parsed: ParsedEntry): boolean {
    const [launch, wasDisabled] = [this.launchFingerprint, this.entry?.disabled];
    this.#parsed = parsed;
    const hasNewIdleTime = this.#followIdleSetting();
    if (launch !== this.launchFingerprint) this.cache.forget();
    else if (wasDisabled === this.entry?.disabled) {
      if (hasNewIdleTime) void this.#keepPrompts();
      return hasNewIdleTime && this.#state.status === "stopped";
    }
    this.#failures = 0;
    void this.stop();
    return true;
  }

  /** Returns whether it has changed. */
  #followIdleSetting(): boolean {
    const seconds = this.entry ? idleSecondsOf(this.entry, this.#services.settings()) : null;
    if (seconds === this.#idleSeconds) return false;
    this.#idleSeconds = seconds;
    this.#watchIdleness();
    return true;
  }

  #watchIdleness(): void {
    this.#idleTimer.watch(this.client ? this.#idleSeconds : null);
  }

  /** Keeps the server from being stopped as idle until the returned function is called. It does not start it. */
  hold(): () => void {
    return this.#idleTimer.hold();
  }

  #isNeeded(): boolean {
    const { questions, isNeeded } = this.#services;
    // One that has just died is about to be shown as failed.
    if (this.client?.isBusy || this.#endingClient) return true;
    if (questions.list().some(({ server }) => server === this.name)) return true;
    const watchers = [...this.#watched].flatMap(([chatId, uris]) => (uris.length > 0 ? chatId : []));
    try {
      return isNeeded(this.name, watchers);
    } catch {
      // A damaged database is reported by whatever the person does next.
      return true;
    }
  }

  /** The client is gone before this returns, so a later call waits for a new process and never meets the old one. */
  #sleep(): void {
    this.log.add("foyer", `Stopped after ${this.#idleSeconds} seconds without use. It starts again when it is needed.`);
    this.#failures = 0;
    void this.stop();
  }

  /** So that they can be chosen while the server sleeps. If they cannot be listed, the picker starts it instead. */
  async #keepPrompts(): Promise<void> {
    const { client } = this;
    if (!client) return;
    const prompts =
      this.#idleSeconds === null ? undefined : await client.resourcesAndPrompts.prompts().catch(() => undefined);
    if (this.client === client && this.#cached && (prompts || this.#cached.prompts))
      await this.#saveCache({ ...this.#cached, prompts });
  }

  startUnlessSleeping(): void {
    if (this.status !== "sleeping") this.start();
  }

  /** Starts the server unless it is running, starting or switched off. */
  start(): void {
    const { entry } = this;
    if (!entry || entry.disabled || this.#state.status === "connecting" || this.#state.status === "ready") return;
    const attempt = {};
    this.#attempt = attempt;
    this.#enter({
      status: "connecting",
      since: Date.now(),
      firstLogId: this.log.lastId,
      done: this.#connect(entry, attempt).catch((error) => {
        if (this.#attempt === attempt) this.#failUnforeseen(error);
      }),
    });
    // A first `npx` run can take minutes, and its output is the only sign of life.
    let shown = this.log.lastId;
    this.#timer = setInterval(() => {
      if (shown !== this.log.lastId) this.#services.onChange();
      shown = this.log.lastId;
    }, OUTPUT_POLL_MS);
  }

  async #connect(entry: Entry, attempt: { client?: ServerClient }): Promise<void> {
    // The old process may hold a port or a lock that the new one needs.
    const [{ ServerClient }] = await Promise.all([import("./server-client.ts"), this.#previousEnded]);
    if (this.#attempt !== attempt) return;
    const client = new ServerClient({
      ...this.#services,
      name: this.name,
      entry,
      log: this.log,
      account: this.account,
      remembered: this.#cached?.handshakeMode,
      callSeconds: () => this.callSeconds,
      watchedUris: () => [...new Set([...this.#watched.values()].flat())],
      onCatalogue: (catalogue, source, unmasked) =>
        this.#saveCache(
          {
            ...catalogue,
            ...source,
            server: this.name,
            launch: this.launchFingerprint,
            prompts: this.#cached?.prompts,
          },
          unmasked,
        ),
      onResourcesOrPromptsChanged: (server, uri) => {
        if (!uri) void this.#keepPrompts();
        this.#services.onResourcesOrPromptsChanged(server, uri);
      },
      onSecret: (secret) => this.hide(secret),
      onFailure: (failure) => this.#fail(failure),
    });
    attempt.client = client;
    if (!(await client.open())) return;
    await this.#recordTools();
    if (this.#attempt !== attempt) return;
    this.log.add("foyer", `Ready, speaking ${client.session.protocol}.`);
    this.#enter({ status: "ready", since: Date.now(), client });
    void this.#keepPrompts();
  }

  /** If this fails, as on a full disk, each of its tools asks until a later turn has made up for it. */
  async #recordTools(): Promise<void> {
    await this.#services.recordTools(this).catch((error) => this.log.add("foyer", messageOf(error)));
  }

  async #saveCache(cached: ServerCache, unmasked?: Catalogue): Promise<void> {
    try {
      this.cache.save(cached, unmasked && (() => this.#services.followMasking(this, unmasked)));
    } catch (error) {
      this.log.add("foyer", `The tools could not be saved for the next launch: ${error}`);
    }
    // Saving thousands of tools, and comparing them with the accepted ones, are each enough for one go.
    await yieldToEventLoop();
    this.#services.onChange();
  }

  #failUnforeseen(error: unknown): void {
    const reason = `Foyer could not start the server: ${this.log.masker.mask(messageOf(error))}`;
    const fix = "Restart the server. If that does not help, this is a fault in Foyer.";
    this.#fail({ failure: { step: "command", reason, fix, stderr: [] }, needsLogin: false, isTransient: false });
  }

  #fail({ failure, needsLogin, isTransient }: ClientFailure): void {
    if (this.#state.status === "ready" && Date.now() - this.#state.since > STABLE_AFTER_MS) this.#failures = 0;
    const delay = Math.min(1_000 * 2 ** this.#failures++, MAX_BACKOFF_MS);
    const isWorthIt = isTransient && (!this.entry?.command || this.#failures <= MAX_LOCAL_RETRIES);
    const retryAt = isWorthIt && this.#services.restartsServers ? Date.now() + delay : null;
    this.log.add("foyer", failure.reason);
    this.#endAttempt();
    this.#enter({ status: needsLogin ? "needs_login" : "failed", failure, retryAt });
    if (retryAt) this.#timer = setTimeout(() => this.start(), delay);
    // An update may have changed which revision it speaks.
    if (failure.step === "handshake" && this.#cached?.handshakeMode)
      void this.#saveCache({ ...this.#cached, handshakeMode: undefined });
  }

  #endAttempt(): void {
    this.#previousEnded = Promise.allSettled([this.#previousEnded, this.#attempt.client?.close()]).then(() => {});
    this.#attempt = {};
  }

  async stop(): Promise<void> {
    this.#endAttempt();
    this.#enter({ status: "stopped" });
    await this.#previousEnded;
  }

  /** Also finds out afresh which revision the server speaks, in case it was updated. */
  restart(): void {
    this.#failures = 0;
    this.cache.forgetRevision();
    void this.stop();
    this.start();
  }

  /** For when one of its secrets has changed. One that sleeps, or that a command has no use for, stays stopped. */
  restartIfStarted(): void {
    if (this.#state.status !== "stopped") this.restart();
  }

  /** After sleep, a dead connection still looks alive, and a wait for the next try is out of date. */
  async check(): Promise<void> {
    await this.client?.check();
    if (this.#state.status === "failed" && this.#state.retryAt) this.start();
  }

  /** Waits, for at most `ms`, while the server starts or lists its changed tools. */
  async settle(ms: number, signal?: AbortSignal): Promise<void> {
    const deadline = Date.now() + ms;
    while (this.#state.status === "connecting" && Date.now() < deadline) {
      if (!(await settlesWithin(this.#state.done, deadline - Date.now(), signal))) return;
    }
    if (this.client) await settlesWithin(this.client.tools.listed(), Math.max(ms, 2_000), signal);
  }

  /** Readies the server for a turn, without making every turn wait for one that is slow or keeps failing. */
  async prepare(graceMs: number, signal: AbortSignal): Promise<void> {
    if (this.status === "sleeping") return this.#recordTools();
    const state = this.#state;
    const hasFailed = this.#failures > 0;
    if (state.status === "stopped" || (state.status === "failed" && state.retryAt && this.#cached)) this.start();
    this.client?.tools.refreshIfStale();
    const patience = this.#cached ? (hasFailed ? 2_000 : graceMs) : hasFailed ? 0 : this.#startMs;
    await this.settle(patience, signal);
    if (this.client) await this.#recordTools();
  }

  get #startMs(): number {
    // A little longer than the client's own limit, whose failure says more than a silent wait.
    return (this.entry?.startTimeoutSeconds ?? 0) * 1_000 + 10_000;
  }

  /** A process that has just ended still counts as ready while its last words are read. */
  get #endingClient(): ServerClient | undefined {
    return this.client?.isOpen ? undefined : this.client;
  }

  /** The live client, starting the server if need be. Throws with the reason when there is none. */
  async ready(signal?: AbortSignal): Promise<ServerClient> {
    const release = this.hold();
    try {
      if (this.#endingClient) await this.#endingClient.check();
      this.start();
      await this.settle(this.#startMs, signal);
      await this.#endingClient?.check();
    } finally {
      release();
    }
    if (this.client) return this.client;
    throw new Error(this.whyUnavailable());
  }

  whyUnavailable(): string {
    const state = this.#publicState();
    const why = "failure" in state ? `${state.failure.reason} ${state.failure.fix}` : `It is ${state.status}.`;
    return `The server "${this.name}" is not available. ${why}`;
  }
}
