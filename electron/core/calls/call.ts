import { isScript, messageIdOf } from "../../../shared/call.ts";
import type { StoredCall } from "../store/calls.ts";
import { newId } from "../store/database.ts";
import type { Store } from "../store/store.ts";
import { accountOf } from "./scripts/account.ts";

/** Why work is ended early: a person's Stop, or Foyer closing. It is the reason of the work's abort signal. */
export type Halt = "stop" | "quit";

export function newCall(fields: Pick<StoredCall, "origin" | "target" | "tool"> & Partial<StoredCall>): StoredCall {
  return {
    id: newId(),
    chatId: null,
    turnId: null,
    definition: null,
    fingerprint: null,
    arguments: {},
    proposedArguments: null,
    sources: [],
    status: "awaiting_approval",
    reason: "",
    decidedBy: null,
    owner: null,
    taskId: null,
    project: null,
    flows: [],
    problem: null,
    warnings: [],
    result: null,
    createdAt: Date.now(),
    startedAt: null,
    finishedAt: null,
    importedAt: null,
    ...fields,
  };
}

function whyCancelled({ calls }: Store, call: StoredCall): string {
  if (isScript(call)) return `The script was stopped before its end. ${accountOf(calls.madeBy(call))}`;
  if (call.target.kind === "foyer") return "Stopped before it finished.";
  return call.startedAt !== null
    ? "Stopped while it was running, so it may have taken effect."
    : "Cancelled before it was sent.";
}

export function cancelCall(store: Store, call: StoredCall): void {
  const { id, status } = call;
  const message = whyCancelled(store, call);
  store.calls.advance(id, status, {
    status: "cancelled",
    problem: { kind: "cancelled", message },
    finishedAt: Date.now(),
  });
}

/** Why a call that was allowed waits again. No later ruling makes these untrue. */
export const PUT_BACK = {
  interrupted: "Foyer was interrupted before it could send this call.",
  changed: "The tool or its server's settings changed after this call was made.",
};

/**
 * A call that may have arrived is never sent again. One that provably did not is put to the person again. A task goes
 * on, and so does a script.
 */
export function interruptCall(store: Store, call: StoredCall): void {
  if (call.status === "in_task" || isScript(call)) return;
  if (call.target.kind === "foyer") {
    cancelCall(store, call);
  } else if (call.status === "running") {
    const problem = { kind: "interrupted", message: "Foyer was interrupted while this call was running." } as const;
    store.calls.advance(call.id, "running", { status: "outcome_unknown", problem, finishedAt: Date.now() });
  } else if (messageIdOf(call) === null) {
    cancelCall(store, call);
  } else {
    const reason = PUT_BACK.interrupted;
    store.calls.advance(call.id, "approved", { status: "awaiting_approval", decidedBy: null, reason });
  }
}
