import type { CallProblem, CallProgress } from "../../../shared/call.ts";
import { isSwitchedOff } from "../../../shared/chat.ts";
import { messageOf } from "../../../shared/errors.ts";
import type { JsonObject } from "../../../shared/json.ts";
import type { Tool } from "../../../shared/server.ts";
import type { Connection } from "../mcp/connection/connection.ts";
import type { Link } from "../mcp/connection/server-client.ts";
import type { StoredCall } from "../store/calls.ts";
import type { Services } from "../agent/services.ts";
import { checkArguments, InvalidArguments } from "./arguments.ts";
import { followTask } from "./follow-task.ts";
import { recordEnding } from "./results.ts";
import { applyRuling, objectionTo } from "./ruling.ts";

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
  const { store, servers, events, config } = services;
  if (call.status === "in_task") return followTask(services, call, signal);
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

  config.catchUp();
  const tool = connection.tools.find(({ name }) => name === call.tool);
  if (!tool || (call.chatId && isSwitchedOff(store.chats.get(call.chatId).switchedOff, connection.name, tool.name)))
    return failUnsent(services, call, {
      kind: "unknown_tool",
      message: `"${call.server}" no longer offers "${call.tool}", or it was switched off.`,
    });
  if (connection.fingerprintOf(tool) !== call.fingerprint) return askAgain(services, call, connection, tool);

  if (!commitToSending(services, call)) return undefined;
  const onProgress = (progress: CallProgress): void => events.emit({ type: "progress", callId: call.id, progress });
  const delivery = await link.caller.call({ ...call, tool, signal, onProgress });

  if (delivery.status === "in_task") {
    store.calls.advance(call.id, "running", { status: "in_task", taskId: delivery.taskId });
    return followTask(services, store.calls.get(call.id), signal);
  }
  if (delivery.status !== "refused") return recordEnding(services, call, "running", delivery);

  store.calls.advance(call.id, "running", { status: "approved", startedAt: null });
  if (delivery.needs !== "connection")
    return awaitSignIn(services, call, delivery.needs.message, delivery.needs.scopes);
  if (!mayResend) return failUnsent(services, call, delivery.problem);
  await link.check();
  return execute(services, call, signal, false);
}

/** Rules on the call once more, and marks it as running before the request leaves, so a crash can never repeat a write. */
function commitToSending(services: Services, call: StoredCall): boolean {
  const { store } = services;
  const owner = store.owners.claim();
  return store.transaction(() => {
    const objection = objectionTo(services, call);
    const changes = objection ? applyRuling(objection) : ({ status: "running", owner, startedAt: Date.now() } as const);
    if (!store.calls.advance(call.id, "approved", changes) || objection) return false;
    // Even an error is the server's text.
    if (call.chatId && call.server) store.sources.add(call.chatId, call.server);
    return true;
  });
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

function failUnsent({ store }: Services, call: StoredCall, problem: CallProblem): undefined {
  store.calls.advance(call.id, "approved", { status: "failed", problem, finishedAt: Date.now() });
  return undefined;
}
