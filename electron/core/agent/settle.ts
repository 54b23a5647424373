import type { TurnError, TurnStatus } from "../../../shared/chat.ts";
import type { StoredCall } from "../store/calls.ts";
import type { Store } from "../store/store.ts";

const INTERRUPTED: TurnError = {
  kind: "interrupted",
  message: "Foyer closed during this turn. Continue to pick it up.",
};

export function endTurn(store: Store, chatId: string, status: TurnStatus, error: TurnError | null = null): void {
  store.transaction(() => {
    store.leases.release(chatId);
    store.turns.setStatus(chatId, status, error);
  });
}

export function cancelCall(store: Store, { id, status }: StoredCall): void {
  const message =
    status === "running" || status === "in_task"
      ? "Stopped while it was running, so it may have taken effect."
      : "Cancelled before it was sent.";
  store.calls.advance(id, status, {
    status: "cancelled",
    problem: { kind: "cancelled", message },
    finishedAt: Date.now(),
  });
}

/** A call that may have arrived is never sent again. One that provably did not is put to the person again. A task goes on. */
export function interruptCall(store: Store, call: StoredCall): void {
  if (call.status === "in_task") return;
  if (call.status === "running") {
    const problem = { kind: "interrupted", message: "Foyer was interrupted while this call was running." } as const;
    store.calls.advance(call.id, "running", { status: "outcome_unknown", problem, finishedAt: Date.now() });
  } else if (!call.messageId) {
    cancelCall(store, call);
  } else {
    const reason = "Foyer was interrupted before it could send this call.";
    store.calls.advance(call.id, "approved", { status: "awaiting_approval", decidedBy: null, reason });
  }
}

export function settleStopped(store: Store, chatId: string): void {
  store.transaction(() => {
    for (const call of store.calls.unfinished(chatId)) cancelCall(store, call);
    endTurn(store, chatId, "stopped");
  });
}

/** Leaves a turn that failed, or whose process is gone, in a state from which the chat can go on. */
export function settleInterrupted(store: Store, chatId: string, error = INTERRUPTED): void {
  store.transaction(() => {
    const head = store.messages.head(chatId);
    if (head?.status === "streaming") store.messages.save({ ...head, status: "incomplete" });
    for (const call of store.calls.unfinished(chatId)) interruptCall(store, call);
    if (store.calls.unfinished(chatId).some(({ status }) => status === "awaiting_approval"))
      endTurn(store, chatId, "needs_approval");
    else endTurn(store, chatId, "failed", error);
  });
}
