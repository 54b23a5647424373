import type { CallProblem } from "../../../shared/call.ts";
import type { JsonObject } from "../../../shared/json.ts";
import type { Tool } from "../../../shared/server.ts";
import { prepareContent, resultBudget } from "../context/excerpt.ts";
import type { Ending } from "../mcp/requests/caller.ts";
import { toolContent } from "../mcp/requests/content.ts";
import { maskPdfs } from "../media/mask-pdfs.ts";
import type { StoredCall } from "../store/calls.ts";
import type { Services } from "../agent/services.ts";

/** Commits how a call ended, once, and returns its result if it has one. A halt is left to whoever halted it. */
export async function recordEnding(
  { store, models, config, masker }: Services,
  call: StoredCall,
  from: "running" | "in_task",
  ending: Ending,
): Promise<JsonObject | undefined> {
  config.catchUp();
  if (ending.status === "cancelled") return undefined;
  if (ending.status !== "answered") {
    store.calls.advance(call.id, from, { status: ending.status, problem: ending.problem, finishedAt: Date.now() });
    return undefined;
  }
  const { result } = ending;
  const warnings = [...call.warnings, ...(await outputWarnings(call.definition, result))];
  const parallel = call.messageId ? store.calls.countInMessage(call.messageId) : 1;
  const model = call.chatId ? store.turns.current(call.chatId).model : null;
  const { ref, stored } = await prepareContent(
    await maskPdfs(toolContent(result), masker),
    call.server,
    resultBudget(models.contextWindow(model), parallel),
  );
  const problem: CallProblem | null = result.isError ? { kind: "tool_error", message: ref.preview } : null;
  const changes = {
    status: problem ? "failed" : "succeeded",
    problem,
    warnings,
    result: ref,
    finishedAt: Date.now(),
  } as const;
  store.transaction(() => {
    if (store.calls.advance(call.id, from, changes)) store.contents.add(call.chatId, stored);
  });
  return result;
}

async function outputWarnings(tool: Tool | null, { structuredContent, isError }: JsonObject): Promise<string[]> {
  if (!tool?.outputSchema || isError) return [];
  if (structuredContent === undefined) return ["The tool has an outputSchema but returned no structured content."];
  const verdict = (await import("../base/schema-check.ts")).checkAgainst(tool.outputSchema, structuredContent);
  if (verdict.status === "valid") return [];
  const finding = verdict.status === "invalid" ? "does not match" : "could not be checked against";
  return [`The structured content ${finding} the tool's outputSchema: ${verdict.reason}.`];
}
