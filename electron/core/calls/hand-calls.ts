import type { Call, CallOrigin } from "../../../shared/call.ts";
import type { JsonObject } from "../../../shared/json.ts";
import type { Events } from "../base/events.ts";
import { Toolbox } from "../context/toolbox.ts";
import type { Connection } from "../mcp/connection/connection.ts";
import type { Servers } from "../mcp/connection/servers.ts";
import { requireInside } from "../scope/bounds.ts";
import type { Scopes } from "../scope/scope.ts";
import type { StoredCall } from "../store/calls.ts";
import type { Store } from "../store/store.ts";
import { checkArguments, parseArguments } from "./arguments.ts";
import type { Halt } from "./call.ts";
import { cancelCall, interruptCall, newCall } from "./call.ts";
import type { Rulings } from "./ruling.ts";
import type { Sender } from "./sender.ts";

export interface StartedCall {
  call: Call;
  /** The server's result as it sent it, if it gave one. */
  result: Promise<JsonObject | undefined>;
}

interface HandCallServices {
  store: Store;
  servers: Servers;
  events: Events;
  scopes: Scopes;
  rulings: Rulings;
  sender: Sender;
}

/** Calls outside any turn: those that a person makes by hand, and those that an App asks for. */
export class HandCalls {
  readonly #services: HandCallServices;
  readonly #running = new Map<string, { controller: AbortController; result: Promise<unknown> }>();

  constructor(services: HandCallServices) {
    this.#services = services;
  }

  async #draft(origin: CallOrigin, server: string, tool: string, argumentsText: string): Promise<StoredCall> {
    const { store, servers } = this.#services;
    const values = parseArguments(argumentsText);
    const connection = servers.get(server);
    await connection.ready();
    const definition = connection.tools.find(({ name }) => name === tool);
    if (!definition) throw new Error(await whyMissing(connection, tool));
    const warnings = await checkArguments(definition, values);
    const fingerprint = connection.fingerprintOf(definition);
    return newCall({
      origin,
      target: { kind: "server", server },
      tool,
      definition,
      fingerprint,
      arguments: values,
      warnings,
      owner: store.owners.claim(),
    });
  }

  /** Writing the arguments is the approval. */
  async start(server: string, tool: string, argumentsText: string): Promise<StartedCall> {
    const draft = await this.#draft({ kind: "person" }, server, tool, argumentsText);
    const call: StoredCall = { ...draft, status: "approved", decidedBy: "person", reason: "You ran it by hand." };
    this.#services.store.calls.add(call);
    return this.#drive(call);
  }

  /** An App reaches only its own server, and only tools that are meant for Apps. It is asked about like a model. */
  async startForApp(callId: string, tool: string, argumentsText: string): Promise<StartedCall> {
    const { store, scopes, rulings } = this.#services;
    const { target, chatId, definition } = store.calls.get(callId);
    if (target.kind !== "server" || !definition?.view) throw new Error("That call has no view.");
    requireInside(scopes.of(chatId), target.server);
    const call = { ...(await this.#draft({ kind: "app", callId }, target.server, tool, argumentsText)), chatId };
    const isForApps = (call.definition?.visibility?.includes("app") ?? true) && !call.definition?.readsResources;
    if (!isForApps) throw new Error(`The tool "${tool}" is not available to views.`);
    const scope = scopes.of(chatId);
    store.transaction(() => rulings.add(scope, [call]));
    return this.#drive(store.calls.get(call.id));
  }

  /** Takes over the tasks that other processes left behind. */
  resumeTasks(): void {
    const { store } = this.#services;
    const orphans = (): StoredCall[] =>
      store.calls
        .outsideTurns()
        .filter(({ status, owner }) => status === "in_task" && !store.owners.isAlive(owner ?? ""));
    const claimed = store.transaction(() =>
      orphans().filter(({ id }) => store.calls.advance(id, "in_task", { owner: store.owners.claim() })),
    );
    for (const call of claimed) this.#drive(call);
  }

  async #runWhenAllowed(id: string, signal: AbortSignal): Promise<JsonObject | undefined> {
    const { store, events } = this.#services;
    for (;;) {
      await events.until(() => store.calls.get(id).status !== "awaiting_approval", signal);
      const call = store.calls.get(id);
      if (signal.aborted || call.finishedAt) return undefined;
      const result = await this.#services.sender.send(call, signal);
      if (store.calls.get(id).status !== "awaiting_approval") return result;
    }
  }

  #drive(call: StoredCall): StartedCall {
    const { store } = this.#services;
    const controller = new AbortController();
    const result = this.#runWhenAllowed(call.id, controller.signal).finally(() => {
      this.#running.delete(call.id);
      const left = store.calls.get(call.id);
      if (!left.finishedAt) (controller.signal.reason === "stop" ? cancelCall : interruptCall)(store, left);
    });
    // A failure to save shows in the call's row, and to whoever awaits the result.
    this.#running.set(call.id, { controller, result: result.catch(() => {}) });
    return { call, result };
  }

  async halt(callId: string, why: Halt): Promise<void> {
    const running = this.#running.get(callId);
    running?.controller.abort(why);
    await running?.result;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#running.keys()].map((id) => this.halt(id, "quit")));
  }
}

async function whyMissing({ name: server, tools, allTools }: Connection, tool: string): Promise<string> {
  if (allTools.some(({ name }) => name === tool)) return `The tool "${tool}" is switched off.`;
  const toolbox = await Toolbox.of(tools.map((definition) => ({ server, definition }))).indexed();
  const [nearest] = toolbox.search(tool);
  const advice = nearest ? ` Did you mean "${nearest.definition.name}"?` : "";
  return `The server "${server}" has no tool named "${tool}".${advice}`;
}
