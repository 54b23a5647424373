import type { CallProblem, CallProgress } from "../../../shared/call.ts";
import { isScript, serverOf } from "../../../shared/call.ts";
import { isSwitchedOff } from "../../../shared/chat.ts";
import { messageOf } from "../../../shared/errors.ts";
import type { JsonObject } from "../../../shared/json.ts";
import type { Tool } from "../../../shared/server.ts";
import type { Events } from "../base/events.ts";
import type { Masker } from "../base/masker.ts";
import type { SqlEngine } from "../compute/sql/engine.ts";
import { prepareText } from "../context/excerpt.ts";
import type { Toolbox } from "../context/toolbox.ts";
import { toolboxOf } from "../context/toolbox.ts";
import type { Connection } from "../mcp/connection/connection.ts";
import type { ServerClient } from "../mcp/connection/server-client.ts";
import type { Servers } from "../mcp/connection/servers.ts";
import { whyOutside } from "../scope/bounds.ts";
import type { Scope, Scopes } from "../scope/scope.ts";
import type { Skills } from "../skills/skills.ts";
import type { CallChanges, ServerCall, StoredCall } from "../store/calls.ts";
import { isServerCall } from "../store/calls.ts";
import type { Store } from "../store/store.ts";
import { checkArguments, InvalidArguments } from "./arguments.ts";
import { PUT_BACK } from "./call.ts";
import type { FileNotes, Note } from "./file-changes/file-notes.ts";
import { followTask } from "./follow-task.ts";
import { ownTool } from "./own-tools/own-tools.ts";
import type { Results } from "./results.ts";
import type { Rulings } from "./ruling.ts";
import { applyRuling } from "./ruling.ts";
import type { Scripts } from "./scripts/scripts.ts";

interface SenderServices {
  store: Store;
  sql: SqlEngine;
  servers: Servers;
  events: Events;
  scopes: Scopes;
  rulings: Rulings;
  results: Results;
  fileNotes: FileNotes;
  scripts: Scripts;
  skills: Skills;
  masker: Masker;
}

/** The one path that every approved call takes, whatever its origin and its target. */
export class Sender {
  readonly #services: SenderServices;
  /** By the id of each call of a job's run that is at its server. */
  readonly #parkings = new Map<string, AbortController>();

  constructor(services: SenderServices) {
    this.#services = services;
  }

  /** Resolves to a server's result, if it gave one. When `signal` aborts the row is left for whoever aborted to settle. */
  send(call: StoredCall, signal: AbortSignal): Promise<JsonObject | undefined> {
    if (isScript(call)) return this.#runScript(call, signal);
    if (!isServerCall(call)) return this.#runOwnTool(call, signal);
    return call.status === "in_task" ? this.#followTask(call, signal) : this.#sendToServer(call, signal, true);
  }

  /** Breaks off a run's call whose server asks what nobody can answer now, and has it wait. False for any other call. */
  park(callId: string): boolean {
    const parking = this.#parkings.get(callId);
    // Only Stop cancels a task, which would otherwise wait at its server beside the one that is sent again.
    parking?.abort(this.#services.store.calls.get(callId).status === "in_task" ? "stop" : "Nobody is there to answer.");
    return parking !== undefined;
  }

  /** Does `work` for a call so that `park` can break it off, if the call is a run's. */
  async #parkable<T>(
    { job }: Scope,
    { id }: ServerCall,
    signal: AbortSignal,
    work: (signal: AbortSignal) => Promise<T>,
  ): Promise<{ outcome: T; isParked: boolean }> {
    if (!job) return { outcome: await work(signal), isParked: false };
    const parking = new AbortController();
    this.#parkings.set(id, parking);
    const outcome = await work(AbortSignal.any([signal, parking.signal])).finally(() => this.#parkings.delete(id));
    return { outcome, isParked: parking.signal.aborted && !signal.aborted };
  }

  async #followTask(call: ServerCall, signal: AbortSignal): Promise<JsonObject | undefined> {
    const scope = this.#services.scopes.of(call.chatId);
    const { outcome, isParked } = await this.#parkable(scope, call, signal, (it) =>
      followTask(this.#services, call, it),
    );
    if (isParked) this.#awaitAnswer(call, "in_task");
    return outcome;
  }

  /** Rules on the call once more, and marks it as running before the request leaves, so a crash can never repeat a write. */
  #commitToSending(scope: Scope, call: StoredCall, note?: Note): boolean {
    const { store, rulings } = this.#services;
    const [owner, server] = [store.owners.claim(), serverOf(call)];
    return store.transaction(() => {
      const objection = rulings.objectionTo(scope, call);
      // Only a call that left Foyer has a time of sending, which is what puts an unfinished one in doubt.
      const sent = isServerCall(call) && { startedAt: Date.now(), ...rulings.recordOf(scope, call, "sent") };
      const running = { status: "running", owner, ...sent } as const;
      if (!store.calls.advance(call.id, "approved", objection ? applyRuling(objection) : running) || objection)
        return false;
      note?.record();
      if (isScript(call)) store.scripts.begin(call.id, call.chatId);
      // Even an error is the server's text.
      if (call.chatId && server !== null) store.sources.add(call.chatId, server);
      return true;
    });
  }

  async #sendToServer(call: ServerCall, signal: AbortSignal, mayResend: boolean): Promise<JsonObject | undefined> {
    const { servers, scopes, fileNotes } = this.#services;
    const { server } = call.target;
    // Before the server is started for it.
    const outside = whyOutside(scopes.of(call.chatId), server);
    if (outside) return this.#failUnsent(call, { kind: "unknown_tool", message: outside });
    let connection: Connection;
    let client: ServerClient;
    try {
      connection = servers.get(server);
      client = await connection.ready(signal);
    } catch (error) {
      if (signal.aborted) return undefined;
      const state = servers.find(server)?.describe().state;
      if (state?.status === "needs_login") return this.#awaitSignIn(call, state.failure.reason, []);
      return this.#failUnsent(call, { kind: "server_unavailable", message: messageOf(error) });
    }
    const note = await fileNotes.take(call, client.localFolders, signal);
    try {
      return signal.aborted ? undefined : await this.#deliver(call, { connection, client, note }, signal, mayResend);
    } finally {
      await note.compare();
    }
  }

  /** Nothing is awaited between the last ruling and the sending. */
  async #deliver(
    call: ServerCall,
    { connection, client, note }: { connection: Connection; client: ServerClient; note: Note },
    signal: AbortSignal,
    mayResend: boolean,
  ): Promise<JsonObject | undefined> {
    const { store, events, scopes, results } = this.#services;
    const { server } = call.target;
    const scope = scopes.of(call.chatId);
    const tool = connection.tools.find(({ name }) => name === call.tool);
    if (!tool || isSwitchedOff(scope.switchedOff, server, tool.name)) {
      const message = `"${server}" no longer offers "${call.tool}", or it was switched off.`;
      return this.#failUnsent(call, { kind: "unknown_tool", message });
    }
    if (connection.fingerprintOf(tool) !== call.fingerprint) return this.#askAgain(call, connection, tool);

    if (!this.#commitToSending(scope, call, note)) return undefined;
    const onProgress = (progress: CallProgress): void => events.emit({ type: "progress", callId: call.id, progress });
    const { outcome: delivery, isParked } = await this.#parkable(scope, call, signal, (it) =>
      client.caller.call({ ...call, tool, signal: it, onProgress }),
    );
    if (delivery.status === "cancelled" && isParked) return this.#awaitAnswer(call, "running");

    if (delivery.status === "in_task") {
      store.calls.advance(call.id, "running", { status: "in_task", taskId: delivery.taskId });
      return this.#followTask({ ...call, taskId: delivery.taskId }, signal);
    }
    if (delivery.status !== "refused") return results.record(call, "running", delivery);

    store.calls.advance(call.id, "running", { status: "approved", startedAt: null });
    if (delivery.needs !== "connection") return this.#awaitSignIn(call, delivery.needs.message, delivery.needs.scopes);
    if (!mayResend) return this.#failUnsent(call, delivery.problem);
    await client.check();
    return this.#sendToServer(call, signal, false);
  }

  /** A script stays `running` while it waits for its calls, and comes here again whenever one of them has ended. */
  async #runScript(call: StoredCall, signal: AbortSignal): Promise<undefined> {
    const { scopes, scripts } = this.#services;
    if (call.status === "running" || this.#commitToSending(scopes.of(call.chatId), call))
      await scripts.advance(call, signal);
  }

  async #runOwnTool(call: StoredCall, signal: AbortSignal): Promise<undefined> {
    const { store, servers, scopes, results, masker } = this.#services;
    const scope = scopes.of(call.chatId);
    if (!this.#commitToSending(scope, call)) return undefined;
    const budget = results.budgetFor(call);
    const toolbox = (): Toolbox => toolboxOf(servers, scope.switchedOff);
    const request = {
      chatId: call.chatId ?? "",
      arguments: call.arguments,
      contents: store.contents,
      sources: store.sources,
      sql: this.#services.sql,
      skills: this.#services.skills,
      scope,
      toolbox,
      skillBudget: results.skillBudgetFor(call),
      budget,
      signal,
    };
    try {
      const answer = await ownTool(call.tool).run(request);
      // A query can decode or piece together a key that its tables hid.
      await masker.catchUp();
      const content = "ref" in answer ? answer : await prepareText(masker.mask(answer.text), answer.source, budget);
      const isError = "isError" in answer && answer.isError;
      const problem: CallProblem | null = isError ? { kind: "tool_error", message: content.ref.preview } : null;
      const status = problem ? "failed" : "succeeded";
      return signal.aborted ? undefined : results.end(call, "running", { status, problem }, content);
    } catch (error) {
      if (signal.aborted) return undefined;
      if (!(error instanceof InvalidArguments)) throw error;
      const problem = { kind: "invalid_arguments", message: error.message } as const;
      return results.end(call, "running", { status: "failed", problem });
    }
  }

  /** An approval covers the tool and the server as they were shown. If either has changed since, ask again. */
  async #askAgain(call: ServerCall, connection: Connection, definition: Tool): Promise<undefined> {
    const reason = PUT_BACK.changed;
    if (!call.chatId) return this.#failUnsent(call, { kind: "server_unavailable", message: `${reason} Run it again.` });
    try {
      const warnings = await checkArguments(definition, call.arguments);
      return this.#putBack(call, { reason, definition, fingerprint: connection.fingerprintOf(definition), warnings });
    } catch (error) {
      if (!(error instanceof InvalidArguments)) throw error;
      return this.#failUnsent(call, { kind: "invalid_arguments", message: `${reason} ${error.message}` });
    }
  }

  /** The server did nothing, so the call can wait for the person to sign in. */
  #awaitSignIn(call: ServerCall, cause: string, scopes: string[]): undefined {
    const problem: CallProblem = { kind: "needs_sign_in", message: cause, scopes };
    if (!call.chatId) {
      const command = ["foyer login", call.target.server, ...scopes.map((scope) => `--scope ${scope}`)].join(" ");
      return this.#failUnsent(call, { ...problem, message: `${cause} Sign in from Servers, or run \`${command}\`.` });
    }
    const reason = `${cause} The call has not run. Allowing it opens your browser to sign in, and then sends it.`;
    return this.#putBack(call, { reason, problem });
  }

  /** It keeps its time of sending, and no rule decides a call with a problem, so only a person can send it again. */
  #awaitAnswer({ id, target }: ServerCall, from: "running" | "in_task"): undefined {
    const message = `${target.server} asked a question when nobody could answer, so the call was broken off.`;
    this.#services.store.calls.advance(id, from, {
      status: "awaiting_approval",
      taskId: null,
      decidedBy: null,
      reason: `${message} The server may have done part of it. Allowing it sends it again, and you are then asked.`,
      problem: { kind: "needs_answer", message },
    });
  }

  #putBack(call: StoredCall, changes: CallChanges): undefined {
    this.#services.store.calls.advance(call.id, "approved", {
      ...changes,
      status: "awaiting_approval",
      decidedBy: null,
    });
  }

  #failUnsent(call: StoredCall, problem: CallProblem): undefined {
    return this.#services.results.end(call, "approved", { status: "failed", problem });
  }
}
