import type { Content } from "../../../shared/content.ts";
import { nestsDeeperThan } from "../../../shared/json.ts";
import type { Resource, ServerFailure } from "../../../shared/server.ts";
import { joinCommandLine } from "../config/command-line.ts";
import type { Entry } from "../config/server-entry.ts";
import type { VariableSources } from "../config/variables.ts";
import type { Masker } from "../masker.ts";
import type { Fetch } from "../network.ts";
import type { Questions } from "../questions.ts";
import { settlesWithin } from "../waiting.ts";
import { resourceContent } from "./content.ts";
import { diagnose } from "./diagnosis.ts";
import { SignInNeeded, StepError } from "./failure.ts";
import { causesOf, type Dialect, openSession, ServerEnded, type Session } from "./handshake.ts";
import { type Launch, resolveLaunch } from "./launch.ts";
import { MAX_NESTING, TOO_DEEP, TOO_LARGE } from "./limits.ts";
import { type Catalogue, listResources, listTools } from "./listing.ts";
import type { Account } from "./oauth/account.ts";
import { Authorizer } from "./oauth/authorizer.ts";
import type { Reaper } from "./process-tree.ts";
import { type CallRequest, type Delivery, sendCall } from "./send-call.ts";
import type { ServerLog } from "./server-log.ts";
import { type Watch, watchSession } from "./watch-session.ts";
import { lossOf, payloadOf } from "./wire.ts";

const LIST_MS = 30_000;
const SUBSCRIBE_MS = 2_000;

export interface LinkServices {
  variables: VariableSources;
  fetch: Fetch;
  reaper: Reaper;
  questions: Questions | undefined;
  /** Knows the secrets that must not reach a model even if a server repeats them. */
  masker: Masker;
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
  onCatalogue(catalogue: Catalogue, dialect: Dialect): void;
  onBroken(breakdown: Breakdown): void;
}

/** One life of a connection, from starting the server to losing it. Loaded on first use, with the SDK. */
export class Link {
  readonly #options: LinkOptions;
  readonly #life = new AbortController();
  readonly #firstLogId: number;
  #launch: Launch | undefined;
  #session: Session | undefined;
  #watch: Watch | undefined;
  #opening: Promise<unknown> = Promise.resolve();
  #closing: Promise<void> | undefined;
  #listing: Promise<void> = Promise.resolve();
  #isListingQueued = false;
  #calls = 0;
  #resources: Resource[] = [];

  constructor(options: LinkOptions) {
    this.#options = options;
    this.#firstLogId = options.log.lastId;
  }

  get session(): Session {
    if (!this.#session) throw new Error(`The server "${this.#options.name}" is not connected.`);
    return this.#session;
  }

  /** Resolves to whether the server is ready. If it is not, `onBroken` has been told why. */
  open(): Promise<boolean> {
    const opening = this.#open();
    this.#opening = opening;
    return opening;
  }

  async #open(): Promise<boolean> {
    const { entry, log, variables, account } = this.#options;
    const signal = AbortSignal.any([this.#life.signal, AbortSignal.timeout(entry.startTimeoutSeconds * 1_000)]);
    try {
      const launch = await resolveLaunch(entry, variables, log.masker);
      this.#launch = launch;
      const fetch =
        launch.type === "stdio" ? this.#options.fetch : new Authorizer(account, launch).wrap(this.#options.fetch);
      const session = await openSession({ ...this.#options, launch, fetch, protocol: entry.protocol, signal });
      this.#session = session;
      this.#watch = watchSession(session, {
        signal: this.#life.signal,
        isBusy: () => this.#calls > 0,
        onToolsChanged: () => this.#listAgain(),
        onLost: (error) => this.#break(error, "network"),
      });
      await settlesWithin(this.#watch.subscribed, SUBSCRIBE_MS, signal);
      await this.#list(signal);
    } catch (error) {
      const step = this.#session ? "listing" : "handshake";
      const reason = `The server did not ${this.#session ? "list its tools" : "answer"} within ${entry.startTimeoutSeconds} seconds.`;
      const fix =
        'Check that it speaks MCP and is not waiting for input. If it is only slow, raise "startTimeoutSeconds".';
      this.#break(signal.aborted ? new StepError(step, reason, fix) : error, step);
    }
    return !this.#life.signal.aborted;
  }

  async #list(signal: AbortSignal): Promise<void> {
    const catalogue = await listTools(this.session.client, signal);
    if (!this.#life.signal.aborted)
      this.#options.onCatalogue(this.#options.masker.maskAll(catalogue), this.session.bestDialect);
  }

  /** However many notices arrive during one listing, one more follows it. */
  #listAgain(): void {
    if (this.#isListingQueued) return;
    this.#isListingQueued = true;
    this.#listing = Promise.all([this.#opening, this.#listing]).then(() => {
      this.#isListingQueued = false;
      return this.#list(this.#within(LIST_MS)).catch((error) => this.#break(error, "listing"));
    });
  }

  /** Resolves when the tools reflect every change that the server has announced so far. */
  listed(): Promise<void> {
    return this.#listing;
  }

  #within(ms: number): AbortSignal {
    return AbortSignal.any([this.#life.signal, AbortSignal.timeout(ms)]);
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
    await this.#watch?.check();
  }

  async call(request: CallRequest, timeoutSeconds: number): Promise<Delivery> {
    this.#calls++;
    const delivery = await sendCall(this.session, request, timeoutSeconds).finally(() => this.#calls--);
    if (!("problem" in delivery)) return this.#options.masker.maskAll(delivery);
    return { ...delivery, problem: this.#options.log.masker.maskAll(delivery.problem) };
  }

  async resources(): Promise<Resource[]> {
    this.#resources = await listResources(this.session.client, this.#options.name, this.#within(LIST_MS));
    return this.#resources;
  }

  /** Its name in the last listing, else its address. */
  resourceName(uri: string): string {
    return this.#resources.find((resource) => resource.uri === uri)?.name ?? uri;
  }

  async read(uri: string, timeoutSeconds: number): Promise<Content> {
    const options = { signal: this.#life.signal, timeout: timeoutSeconds * 1_000 };
    const result = await this.session.client
      .request({ method: "resources/read", params: { uri } }, options)
      .catch((error) => {
        throw lossOf(error) === "too_large" ? new Error(TOO_LARGE) : error;
      });
    if (nestsDeeperThan(payloadOf(result), MAX_NESTING)) throw new Error(`It ${TOO_DEEP}.`);
    return resourceContent(this.#options.masker.maskAll(payloadOf(result)));
  }

  close(): Promise<void> {
    this.#life.abort();
    this.#closing ??= this.#opening.then(() => this.#session?.transport.close());
    return this.#closing;
  }
}
