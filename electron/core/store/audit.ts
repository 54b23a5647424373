import type { AuditEntry } from "../../../shared/trust.ts";
import type { StoredCall } from "./calls.ts";

export function auditEntry(call: StoredCall): AuditEntry {
  const { id, tool, proposedArguments, decidedBy, reason, status, startedAt, finishedAt } = call;
  return {
    id,
    time: new Date(call.createdAt).toISOString(),
    chat: call.chatId,
    server: call.server ?? "",
    tool,
    arguments: call.arguments,
    proposedArguments,
    madeBy: call.messageId ? "model" : call.originCallId ? "view" : "person",
    decidedBy,
    reason,
    status: status === "approved" ? "running" : status,
    error: call.problem?.message || null,
    durationMs: startedAt && finishedAt ? finishedAt - startedAt : null,
  };
}
