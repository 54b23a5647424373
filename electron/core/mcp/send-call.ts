import { ProtocolError, SdkError, SdkErrorCode, type Tool as SdkTool } from "@modelcontextprotocol/client";
import type { CallProblem, CallProgress } from "../../../shared/call.ts";
import { messageOf } from "../../../shared/errors.ts";
import { type JsonObject, nestsDeeperThan } from "../../../shared/json.ts";
import type { Tool } from "../../../shared/server.ts";
import { networkFaultOf } from "../network.ts";
import { SignInNeeded, StepError } from "./failure.ts";
import { httpStatusOf, NO_TIMEOUT, type Session } from "./handshake.ts";
import { MAX_NESTING, TOO_DEEP, TOO_LARGE } from "./limits.ts";
import { currentCallId, lossOf, payloadOf } from "./wire.ts";

export interface CallRequest {
  id: string;
  tool: Tool;
  arguments: JsonObject;
  signal: AbortSignal;
  onProgress(progress: CallProgress): void;
}

export type Delivery =
  | { status: "answered"; result: JsonObject }
  /** The server provably did not run it, and may once it is connected or signed in to again. */
  | { status: "refused"; problem: CallProblem; needs: "connection" | SignInNeeded }
  | { status: "failed" | "outcome_unknown"; problem: CallProblem }
  | { status: "cancelled" };

function explain(error: unknown, session: Session): Delivery {
  const failed = (message: string): Delivery => ({ status: "failed", problem: { kind: "protocol_error", message } });
  const refused = (message: string, needs: "connection" | SignInNeeded = "connection"): Delivery => ({
    status: "refused",
    problem: { kind: "server_unavailable", message },
    needs,
  });
  const [loss, status, fault] = [lossOf(error), httpStatusOf(error), networkFaultOf(error)];

  if (loss === "too_large") return failed(`${TOO_LARGE} The tool did run; ask it for less.`);
  if (error instanceof SignInNeeded) return refused(error.message, error);
  if (error instanceof StepError)
    return { status: "failed", problem: { kind: "server_unavailable", message: error.message } };
  if (error instanceof ProtocolError && !loss) return failed(`${error.message} (code ${error.code})`);
  if (fault?.isBeforeSending) return refused(`The server cannot be reached: ${fault.reason}.`);
  if (status === 404 && session.transport.sessionId) return refused("The server no longer knows this session.");
  if (status && status >= 400 && status < 500 && status !== 408) {
    return failed(`The server refused the call with HTTP ${status}. ${messageOf(error).slice(0, 600)}`);
  }
  const unusable: string[] = [
    SdkErrorCode.InvalidResult,
    SdkErrorCode.UnsupportedResultType,
    SdkErrorCode.CapabilityNotSupported,
  ];
  if (error instanceof SdkError && unusable.includes(error.code)) return failed(error.message);

  const cause = status ? `The server answered with HTTP ${status}` : "The connection to the server was lost";
  return { status: "outcome_unknown", problem: { kind: "connection_lost", message: `${cause} before a result came.` } };
}

/** Sends one `tools/call`, once. The time limit starts again with each report of progress. */
export async function sendCall(session: Session, request: CallRequest, timeoutSeconds: number): Promise<Delivery> {
  const { tool, signal } = request;
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort("The time limit passed."), timeoutSeconds * 1_000);
  const options = {
    // With a definition the SDK mirrors arguments into headers and never resends. Foyer checks the output itself.
    toolDefinition: { name: tool.name, inputSchema: tool.inputSchema } as SdkTool,
    signal: AbortSignal.any([signal, deadline.signal]),
    timeout: NO_TIMEOUT,
    onprogress({ progress, total, message }: CallProgress): void {
      timer.refresh();
      request.onProgress({ progress, total, message: message?.slice(0, 500) });
    },
  };
  try {
    const params = { name: tool.name, arguments: request.arguments };
    const result = payloadOf(await currentCallId.run(request.id, () => session.client.callTool(params, options)));
    if (!nestsDeeperThan(result, MAX_NESTING)) return { status: "answered", result };
    return {
      status: "failed",
      problem: { kind: "protocol_error", message: `The tool ran, but its result ${TOO_DEEP}.` },
    };
  } catch (error) {
    if (signal.aborted) return { status: "cancelled" };
    if (!deadline.signal.aborted) return explain(error, session);
    const message = `Timed out: no answer or progress for ${timeoutSeconds} seconds ("timeoutSeconds" in servers.json).`;
    return { status: "outcome_unknown", problem: { kind: "timeout", message } };
  } finally {
    clearTimeout(timer);
  }
}
