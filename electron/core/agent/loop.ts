import type { TurnError, TurnStatus } from "../../../shared/chat.ts";
import { messageOf } from "../../../shared/errors.ts";
import { ModelError } from "../models/model.ts";
import { execute } from "../calls/sender.ts";
import type { Run } from "./run.ts";
import type { Services } from "./services.ts";
import { endTurn, settleInterrupted, settleStopped } from "./settle.ts";
import { compactByHand, takeStep } from "./step.ts";

export type Purpose = "answer" | "compact";

/** Takes a turn as far as it can go without a person. The caller holds the chat's lease, and this gives it up. */
export async function runTurn(services: Services, run: Run, purpose: Purpose): Promise<void> {
  const { store } = services;
  const { chatId } = run;
  try {
    if (purpose === "answer") return await takeSteps(services, run);
    await compactByHand(services, run);
    endTurn(store, chatId, "done");
  } catch (error) {
    if (run.halted === "stop") settleStopped(store, chatId);
    else settleInterrupted(store, chatId, run.halted ? undefined : describe(services, error));
  }
}

async function takeSteps(services: Services, run: Run): Promise<void> {
  for (;;) {
    run.signal.throwIfAborted();
    switch (nextMove(services, run.chatId)) {
      case "ask the model": {
        const { madeCalls } = await takeStep(services, run);
        if (!madeCalls) return endTurn(services.store, run.chatId, "done");
        break;
      }
      case "run calls":
        await runApprovedCalls(services, run);
        break;
      case "pause":
        return;
    }
  }
}

/** A pause gives up the lease in the same transaction, so a decision made elsewhere is never missed. */
function nextMove({ store, settings }: Services, chatId: string): "run calls" | "ask the model" | "pause" {
  const pause = (status: TurnStatus): "pause" => {
    endTurn(store, chatId, status);
    return "pause";
  };
  return store.transaction(() => {
    if (store.calls.first(chatId, "approved", "in_task")) return "run calls";
    // An approval is a row, not a promise: the loop returns, and whoever decides starts it again.
    if (store.calls.first(chatId, "awaiting_approval", "running")) return pause("needs_approval");
    return store.turns.current(chatId).steps >= settings.value.stepLimit ? pause("step_limit") : "ask the model";
  });
}

/** Runs approved calls side by side, and those approved meanwhile, until none is left. */
async function runApprovedCalls(services: Services, run: Run): Promise<void> {
  const { calls } = services.store;
  const inFlight = new Map<string, Promise<void>>();
  const failure = Promise.withResolvers<never>();
  // An ending wakes the loop only if that leaves it something to do. Looking after each would cost calls × calls.
  async function runOne(id: string): Promise<void> {
    await execute(services, calls.get(id), run.signal);
    inFlight.delete(id);
    if (inFlight.size === 0 || ["approved", "in_task"].includes(calls.get(id).status)) run.wake();
  }
  try {
    while (!run.halted) {
      const fresh = calls.runnable(run.chatId).filter((id) => !inFlight.has(id));
      for (const id of fresh) inFlight.set(id, runOne(id).catch(failure.reject));
      if (inFlight.size === 0) return;
      await Promise.race([failure.promise, run.woken()]);
    }
  } finally {
    await Promise.all(inFlight.values());
  }
}

function describe({ masker }: Services, error: unknown): TurnError {
  if (error instanceof ModelError) return { kind: error.kind, message: masker.mask(error.message) };
  return { kind: "internal", message: masker.mask(`Foyer could not go on: ${messageOf(error)}`) };
}
