import { LRUCache } from "lru-cache";
import { messageIdOf, scriptIdOf } from "../../../../shared/call.ts";
import type { Content } from "../../../../shared/content.ts";
import { jsonIn } from "../../../../shared/content-json.ts";
import { nestsDeeperThan } from "../../../../shared/json.ts";
import type { Events } from "../../base/events.ts";
import { MAX_NESTING } from "../../base/limits.ts";
import type { Masker } from "../../base/masker.ts";
import { mapInSlices, yieldToEventLoop } from "../../base/slices.ts";
import { settlesWithin } from "../../base/waiting.ts";
import type { ScriptEnding } from "../../compute/script/protocol.ts";
import type { SqlEngine } from "../../compute/sql/engine.ts";
import { abridged } from "../../context/abridge.ts";
import { prepareContent } from "../../context/excerpt.ts";
import type { Servers } from "../../mcp/connection/servers.ts";
import type { Scopes } from "../../scope/scope.ts";
import type { CallSummary, StoredCall } from "../../store/calls.ts";
import type { Store } from "../../store/store.ts";
import { cancelCall } from "../call.ts";
import { type ProposalContext, propose } from "../proposal.ts";
import type { Results } from "../results.ts";
import { NO_COMPUTING, type Rulings } from "../ruling.ts";
import { accountOf, isWorthTelling } from "./account.ts";
import { ScriptRun, type Stretch } from "./script-run.ts";

/** A script that waits keeps its thread, within these bounds. Without it, it is run again from the top. */
const KEPT = { max: 16, ttl: 10 * 60_000 };
/** Each may take all the memory that it is allowed. */
const COMPUTING_AT_ONCE = 4;
/** So that a script's thousands of calls do not hold the main thread. */
const CALLS_IN_A_COMMIT = 100;
const MAX_ERROR_BYTES = 1_700;

interface ScriptServices {
  store: Store;
  servers: Servers;
  events: Events;
  scopes: Scopes;
  rulings: Rulings;
  results: Results;
  masker: Masker;
  sql: SqlEngine;
}

type Ending = ScriptEnding & { source: string | null };

interface Kept {
  run: ScriptRun;
  /** Set by its first call. */
  context?: Pick<ProposalContext, "origin" | "prefix" | "budget">;
}

/** Takes scripts on. Their calls become rows, which the loop sends as it sends the model's. */
export class Scripts {
  readonly #services: ScriptServices;
  readonly #computing = new Set<Promise<unknown>>();
  readonly #waiting = new LRUCache<string, Kept>({
    ...KEPT,
    ttlAutopurge: true,
    dispose: ({ run }, _id, reason) => reason !== "delete" && run.end(),
  });

  constructor(services: ScriptServices) {
    this.#services = services;
    services.events.subscribe((event) => {
      if (event.type === "call" && event.call.finishedAt) this.#take(event.call.id)?.run.end();
    });
  }

  #take(id: string): Kept | undefined {
    const kept = this.#waiting.get(id);
    this.#waiting.delete(id);
    return kept;
  }

  /** Takes a running script as far as it goes without waiting for a call. The caller holds the chat's lease. */
  async advance(script: StoredCall, signal: AbortSignal): Promise<undefined> {
    while (this.#computing.size >= COMPUTING_AT_ONCE && !signal.aborted)
      await settlesWithin(Promise.race(this.#computing), 60_000, signal);
    if (signal.aborted) return;
    const done: Promise<undefined> = this.#advance(script, signal).finally(() => this.#computing.delete(done));
    this.#computing.add(done);
    await done;
  }

  async #advance(script: StoredCall, signal: AbortSignal): Promise<undefined> {
    const { store, sql, masker, scopes } = this.#services;
    const ending = store.scripts.ending(script.id);
    if (ending) return this.#end(script, JSON.parse(ending), signal);
    if (!scopes.of(script.chatId).compute)
      return this.#end(script, { logs: "", error: NO_COMPUTING.reason, source: null }, signal);
    const kept = this.#take(script.id) ?? { run: new ScriptRun(store, sql, masker, script) };
    try {
      const stretch = await kept.run.advance(signal);
      if (stretch.ending) return await this.#end(script, { ...stretch.ending, source: kept.run.source }, signal);
      await this.#record(script, kept, stretch, signal);
      this.#waiting.set(script.id, kept);
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      if (!this.#waiting.has(script.id)) kept.run.end();
    }
  }

  /** The answers that led to a call are committed with it or before it, so a second run is led to the same call. */
  async #record(script: StoredCall, kept: Kept, stretch: Stretch, signal: AbortSignal): Promise<void> {
    const { store, servers, scopes, rulings } = this.#services;
    const { lookups, answers, calls } = stretch;
    const chatId = script.chatId ?? "";
    if (calls.length > 0) kept.context ??= await this.#contextOf(script, signal);
    // Read now, when all that the script has been given is among them.
    const place = { chatId, turnId: store.turns.current(chatId).id, sources: store.sources.of(chatId) };
    do {
      const some = calls.splice(0, CALLS_IN_A_COMMIT);
      const scope = scopes.of(chatId);
      const context = kept.context && { ...kept.context, ...place, switchedOff: scope.switchedOff };
      const proposals = context
        ? await Promise.all(await mapInSlices(some, (it) => propose(servers, context, it)))
        : [];
      signal.throwIfAborted();
      store.transaction(() => {
        for (const lookup of lookups.splice(0)) store.scripts.addRequest(script.id, lookup);
        for (const answer of answers.splice(0)) store.scripts.addAnswer(script.id, answer);
        for (const { content } of proposals) if (content) store.contents.add(chatId, content.stored);
        rulings.add(
          scope,
          proposals.map(({ call }) => call),
        );
        for (const [index, { position, fingerprint }] of some.entries())
          store.scripts.addRequest(script.id, { position, fingerprint, callId: proposals[index]?.call.id ?? null });
      });
      if (calls.length > 0) await yieldToEventLoop();
    } while (calls.length > 0);
  }

  async #contextOf(script: StoredCall, signal: AbortSignal): Promise<Kept["context"]> {
    const { store, servers, scopes, results } = this.#services;
    const chatId = script.chatId ?? "";
    const messageId = messageIdOf(script) ?? "";
    // A process that only decided a call has taken no step of the model, and so knows no tools yet.
    await servers.prepare(signal, scopes.of(chatId).switchedOff);
    const [message] = store.messages.branch(chatId, { limit: 1, last: messageId });
    const prefix = store.turns.prefix(message?.prefixId ?? "");
    return {
      origin: { kind: "script", messageId, callId: script.id },
      prefix: { ...prefix, tools: prefix.tools.filter(({ server }) => server !== null) },
      budget: results.budgetFor(script),
    };
  }

  /** After a failure nobody is asked any more, but what was allowed goes on, so that the model learns how it ended. */
  async #end(script: StoredCall, ending: Ending, signal: AbortSignal): Promise<undefined> {
    const { store, results, masker } = this.#services;
    await masker.catchUp();
    const isUnderWay = store.transaction(() => {
      const open = store.calls.unfinished(script.chatId ?? "").filter((call) => scriptIdOf(call) === script.id);
      for (const call of open) if (call.status === "awaiting_approval") cancelCall(store, call);
      if (open.every(({ status }) => status === "awaiting_approval")) return false;
      store.scripts.setEnding(script.id, JSON.stringify(masker.maskAll(ending)));
      return true;
    });
    if (isUnderWay) return;
    const calls = store.calls.madeBy(script);
    const output = masker.maskAll(contentOf(ending, calls));
    const content = await prepareContent(output, ending.source, results.budgetFor(script));
    if (signal.aborted) return;
    if (ending.error === undefined) {
      const warnings = isWorthTelling(calls) ? [`The script ran to its end. ${accountOf(calls)}`] : [];
      return results.end(script, "running", { status: "succeeded", warnings }, content);
    }
    // Masked first, since a secret that is cut in two is no longer recognised.
    const error = abridged(masker.mask(ending.error), MAX_ERROR_BYTES);
    const problem = { kind: "script_error", message: `${error}\n${accountOf(calls)}` } as const;
    return results.end(script, "running", { status: "failed", problem }, ending.logs ? content : undefined);
  }

  close(): void {
    for (const id of [...this.#waiting.keys()]) this.#take(id)?.run.end();
  }
}

/** What a script returned stays data beside its log, so that it can be queried and drawn. */
function contentOf({ logs, returned }: ScriptEnding, calls: CallSummary[]): Content {
  const value = logs && returned?.isJson ? jsonIn(returned.text) : undefined;
  if (value !== undefined && !nestsDeeperThan(value, MAX_NESTING))
    return { blocks: [{ type: "text", text: logs }], structured: value };
  const text = [logs, returned?.text].filter(Boolean).join("\n");
  // Told nothing at all, a model would run it again.
  const silence = `The script returned and logged nothing. ${isWorthTelling(calls) ? "" : accountOf(calls)}`;
  return { blocks: [{ type: "text", text: text || silence.trim() }] };
}
