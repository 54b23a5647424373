import type { Call } from "../../../shared/call.ts";
import type { JsonObject } from "../../../shared/json.ts";
import { Toolbox } from "../context/toolbox.ts";
import type { Connection } from "../mcp/connection/connection.ts";
import type { StoredCall } from "../store/calls.ts";
import type { Halt } from "../agent/run.ts";
import type { Services } from "../agent/services.ts";
import { cancelCall, interruptCall } from "../agent/settle.ts";
import { checkArguments, parseArguments } from "./arguments.ts";
import { execute } from "./sender.ts";
import { newCall } from "./new-call.ts";
import { applyRuling, rule } from "./ruling.ts";

export interface StartedCall {
  call: Call;
  /** The server's result as it sent it, if it gave one. */
  result: Promise<JsonObject | undefined>;
}

/** Calls outside any turn: those that a person makes by hand, and those that a view asks for. */
export class HandCalls {
  readonly #services: Services;
  readonly #running = new Map<string, { controller: AbortController; result: Promise<unknown> }>();

  constructor(services: Services) {
    this.#services = services;
  }

  async #draft(server: string, tool: string, argumentsText: string): Promise<StoredCall> {
    const { store, servers } = this.#services;
    const values = parseArguments(argumentsText);
    const connection = servers.get(server);
    await connection.ready();
    const definition = connection.tools.find(({ name }) => name === tool);
    if (!definition) throw new Error(await whyMissing(connection, tool));
    const warnings = await checkArguments(definition, values);
    const fingerprint = connection.fingerprintOf(definition);
    return newCall({ server, tool, definition, fingerprint, arguments: values, warnings, owner: store.owners.claim() });
  }

  /** Writing the arguments is the approval. */
  async start(server: string, tool: string, argumentsText: string): Promise<StartedCall> {
    const draft = await this.#draft(server, tool, argumentsText);
    const call: StoredCall = { ...draft, status: "approved", decidedBy: "person", reason: "You ran it by hand." };
    this.#services.store.calls.add(call);
    return this.#drive(call);
  }

  /** A view reaches only its own server, and only tools that are meant for views. It is asked about like a model. */
  async startForView(originId: string, tool: string, argumentsText: string): Promise<StartedCall> {
    const { store } = this.#services;
    const { server, chatId, definition } = store.calls.get(originId);
    if (!server || !definition?.view) throw new Error("That call has no view.");
    const draft = { ...(await this.#draft(server, tool, argumentsText)), chatId, originCallId: originId };
    const isForViews = (draft.definition?.visibility?.includes("app") ?? true) && !draft.definition?.readsResources;
    if (!isForViews) throw new Error(`The tool "${tool}" is not available to views.`);
    this.#services.config.catchUp();
    const call = store.transaction(() => {
      const ruled = { ...draft, ...applyRuling(rule(this.#services, draft)) };
      store.calls.add(ruled);
      return ruled;
    });
    return this.#drive(call);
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
      const result = await execute(this.#services, call, signal);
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
