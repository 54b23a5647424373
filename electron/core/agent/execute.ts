import type { CallProblem } from "../../../shared/call.ts";
import { isSwitchedOff } from "../../../shared/chat.ts";
import { messageOf } from "../../../shared/errors.ts";
import type { JsonObject } from "../../../shared/json.ts";
import type { Tool } from "../../../shared/server.ts";
import { prepareContent, resultBudget } from "../context/excerpt.ts";
import type { Connection } from "../mcp/connection.ts";
import { toolContent } from "../mcp/content.ts";
import type { Link } from "../mcp/link.ts";
import type { StoredCall } from "../store/calls.ts";
import { checkArguments, InvalidArguments } from "./arguments.ts";
import type { Services } from "./services.ts";

async function outputWarnings({ outputSchema }: Tool, { structuredContent, isError }: JsonObject): Promise<string[]> {
  if (!outputSchema || isError) return [];
  if (structuredContent === undefined) return ["The tool has an outputSchema but returned no structured content."];
  const verdict = (await import("../mcp/schema-check.ts")).checkAgainst(outputSchema, structuredContent);
  if (verdict.status === "valid") return [];
  const finding = verdict.status === "invalid" ? "does not match" : "could not be checked against";
  return [`The structured content ${finding} the tool's outputSchema: ${verdict.reason}.`];
}

async function recordResult(
  { store, models }: Services,
  call: StoredCall,
  tool: Tool,
  result: JsonObject,
): Promise<void> {
  const warnings = [...call.warnings, ...(await outputWarnings(tool, result))];
  const model = call.chatId ? store.turns.current(call.chatId).model : null;
  const { ref, stored } = prepareContent(toolContent(result), resultBudget(models.contextWindow(model)));
  const problem: CallProblem | null = result.isError ? { kind: "tool_error", message: ref.preview } : null;
  store.transaction(() => {
    store.contents.add(call.chatId, stored);
    store.calls.advance(call.id, "running", {
      status: problem ? "failed" : "succeeded",
      problem,
      warnings,
      result: ref,
      finishedAt: Date.now(),
    });
  });
}

function failUnsent({ store }: Services, call: StoredCall, problem: CallProblem): undefined {
  store.calls.advance(call.id, "approved", { status: "failed", problem, finishedAt: Date.now() });
  return undefined;
}

/** An approval covers the tool and the server as they were shown. If either has changed since, ask again. */
async function askAgain(
  services: Services,
  call: StoredCall,
  connection: Connection,
  definition: Tool,
): Promise<undefined> {
  const reason = "The tool or its server's settings changed after this call was made.";
  if (!call.chatId)
    return failUnsent(services, call, { kind: "server_unavailable", message: `${reason} Run it again.` });
  try {
    const warnings = await checkArguments(definition, call.arguments);
    const fingerprint = connection.fingerprintOf(definition);
    services.store.calls.advance(call.id, "approved", {
      status: "awaiting_approval",
      decidedBy: null,
      reason,
      definition,
      fingerprint,
      warnings,
    });
    return undefined;
  } catch (error) {
    if (!(error instanceof InvalidArguments)) throw error;
    return failUnsent(services, call, { kind: "invalid_arguments", message: `${reason} ${error.message}` });
  }
}

/** The server did nothing, so the call can wait for the person to sign in. */
function awaitSignIn(services: Services, call: StoredCall, cause: string, scopes: string[]): undefined {
  const problem: CallProblem = { kind: "needs_sign_in", message: cause, scopes };
  if (!call.chatId) {
    const command = ["foyer login", call.server, ...scopes.map((scope) => `--scope ${scope}`)].join(" ");
    return failUnsent(services, call, { ...problem, message: `${cause} Sign in from Servers, or run \`${command}\`.` });
  }
  const reason = `${cause} The call has not run. Allowing it opens your browser to sign in, and then sends it.`;
  services.store.calls.advance(call.id, "approved", { status: "awaiting_approval", decidedBy: null, reason, problem });
  return undefined;
}

/**
 * The one path by which an approved call reaches a server. Resolves to the server's result, if it gave one.
 * When `signal` aborts the row is left as it is, for whoever aborted to settle.
 */
export async function execute(
  services: Services,
  call: StoredCall,
  signal: AbortSignal,
  mayResend = true,
): Promise<JsonObject | undefined> {
  const { store, servers, events } = services;
  let connection: Connection;
  let link: Link;
  try {
    connection = servers.get(call.server ?? "");
    link = await connection.ready(signal);
  } catch (error) {
    if (signal.aborted) return undefined;
    const state = servers.find(call.server ?? "")?.describe().state;
    if (state?.status === "needs_login") return awaitSignIn(services, call, state.failure.reason, []);
    return failUnsent(services, call, { kind: "server_unavailable", message: messageOf(error) });
  }
  if (signal.aborted) return undefined;

  const tool = connection.tools.find(({ name }) => name === call.tool);
  if (!tool || (call.chatId && isSwitchedOff(store.chats.get(call.chatId).switchedOff, connection.name, tool.name)))
    return failUnsent(services, call, {
      kind: "unknown_tool",
      message: `"${call.server}" no longer offers "${call.tool}", or it was switched off.`,
    });
  if (connection.fingerprintOf(tool) !== call.fingerprint) return askAgain(services, call, connection, tool);

  // Committed before the request leaves, so a crash can never repeat a write.
  if (
    !store.calls.advance(call.id, "approved", { status: "running", owner: store.owners.claim(), startedAt: Date.now() })
  )
    return undefined;
  const delivery = await link.call(
    {
      id: call.id,
      tool,
      arguments: call.arguments,
      signal,
      onProgress: (progress) => events.emit({ type: "progress", callId: call.id, progress }),
    },
    connection.callSeconds,
  );

  if (delivery.status === "answered") {
    await recordResult(services, call, tool, delivery.result);
    return delivery.result;
  }
  if (delivery.status === "refused") {
    store.calls.advance(call.id, "running", { status: "approved", startedAt: null });
    if (delivery.needs !== "connection")
      return awaitSignIn(services, call, delivery.needs.message, delivery.needs.scopes);
    if (!mayResend) return failUnsent(services, call, delivery.problem);
    await link.check();
    return execute(services, call, signal, false);
  }
  if (delivery.status !== "cancelled") {
    store.calls.advance(call.id, "running", {
      status: delivery.status,
      problem: delivery.problem,
      finishedAt: Date.now(),
    });
  }
  return undefined;
}
