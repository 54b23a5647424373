import type { StoredCall } from "../store/calls.ts";
import { newId } from "../store/database.ts";

export function newCall(fields: Pick<StoredCall, "server" | "tool"> & Partial<StoredCall>): StoredCall {
  return {
    id: newId(),
    chatId: null,
    turnId: null,
    messageId: null,
    originCallId: null,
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
