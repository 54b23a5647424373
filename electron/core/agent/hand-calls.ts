import type { Call } from "../../../shared/call.ts";
import type { JsonObject } from "../../../shared/json.ts";
import { checkArguments, parseArguments } from "./arguments.ts";
import { execute } from "./execute.ts";
import { newCall } from "./proposal.ts";
import type { Halt } from "./run.ts";
import type { Services } from "./services.ts";
import { cancelCall, interruptCall } from "./settle.ts";

export interface StartedCall {
  call: Call;
  /** The server's result as it sent it, if it gave one. */
  result: Promise<JsonObject | undefined>;
}

/** Calls that a person makes without a model. Writing the arguments is the approval. */
export class HandCalls {
  readonly #services: Services;
  readonly #running = new Map<string, { controller: AbortController; result: Promise<unknown> }>();

  constructor(services: Services) {
    this.#services = services;
  }

  async start(server: string, tool: string, argumentsText: string): Promise<StartedCall> {
    const { store, servers } = this.#services;
    const values = parseArguments(argumentsText);
    const connection = servers.get(server);
    await connection.ready();
    const definition = connection.tools.find(({ name }) => name === tool);
    if (!definition) {
      const isSwitchedOff = connection.allTools.some(({ name }) => name === tool);
      throw new Error(
        isSwitchedOff ? `The tool "${tool}" is switched off.` : `The server "${server}" has no tool named "${tool}".`,
      );
    }
    const call = newCall({
      server,
      tool,
      definition,
      fingerprint: connection.fingerprintOf(definition),
      arguments: values,
      warnings: await checkArguments(definition, values),
      status: "approved",
      decidedBy: "person",
      reason: "You ran it by hand.",
      owner: store.owners.claim(),
    });
    store.calls.add(call);

    const controller = new AbortController();
    const result = execute(this.#services, call, controller.signal).finally(() => {
      this.#running.delete(call.id);
      const left = store.calls.get(call.id);
      if (left.finishedAt) return;
      (controller.signal.reason === "stop" ? cancelCall : interruptCall)(store, left);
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
