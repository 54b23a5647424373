import { SdkError, SdkErrorCode } from "@modelcontextprotocol/client";
import type { CallProblem, CallProgress } from "../../../../shared/call.ts";
import { messageOf } from "../../../../shared/errors.ts";
import { isJsonObject, type JsonObject } from "../../../../shared/json.ts";
import type { Tool } from "../../../../shared/server.ts";
import type { Masker } from "../../base/masker.ts";
import { networkFaultOf } from "../../base/network.ts";
import { LaterRoundFailed, SignInNeeded, StepError } from "../errors.ts";
import { httpStatusOf, isSessionExpired, quoteOf, rpcCodeOf } from "../transport/http-errors.ts";
import { isServerError, ResponseLost, type Session } from "../transport/session.ts";
import { type CallEnd, type LocalServer, withAftermath } from "./aftermath.ts";
import { elicitation, InputDeclined, InputRefused } from "./input.ts";
import type { Operation } from "./requester.ts";
import { type Requester, UnknownResultType, UnusableResult } from "./requester.ts";
import { pollTask, taskIdIn } from "./tasks.ts";

const HEADER_MISMATCH = -32020;
const URL_ELICITATION_REQUIRED = -32042;
const TASK_LIFETIME_MS = 24 * 3_600_000;
const CANCEL_SECONDS = 3;

interface CallContext {
  id: string;
  chatId: string | null;
  signal: AbortSignal;
  onProgress(progress: CallProgress): void;
}

export interface CallRequest extends CallContext {
  tool: Tool;
  arguments: JsonObject;
}

export interface TaskRequest extends CallContext {
  taskId: string;
  onContact(): void;
}

export type Delivery =
  | CallEnd
  | { status: "in_task"; taskId: string }
  /** The server provably did not run it, and may once it is connected or signed in to again. */
  | { status: "refused"; problem: CallProblem; needs: "connection" | SignInNeeded };

/** The task may still be there, for a later connection to follow. `death` is what to tell if it is not. */
type LostTask = { status: "lost"; reason: string; death?: CallEnd };

function failed(message: string): CallEnd {
  return { status: "failed", problem: { kind: "protocol_error", message } };
}

function refused(message: string, needs: "connection" | SignInNeeded = "connection"): Delivery {
  return { status: "refused", problem: { kind: "server_unavailable", message }, needs };
}

function explain(error: unknown, session: Session): Delivery {
  const loss = error instanceof ResponseLost && error.loss;
  const [status, fault] = [httpStatusOf(error), networkFaultOf(error)];

  if (loss === "too_large") return failed(`${messageOf(error)} The tool did run; ask it for less.`);
  const isNotMcp = error instanceof SdkError && error.code === SdkErrorCode.ClientHttpUnexpectedContent;
  if (loss === "unreadable" || isNotMcp || error instanceof UnknownResultType)
    return { status: "outcome_unknown", problem: { kind: "protocol_error", message: messageOf(error) } };
  if (error instanceof UnusableResult) return failed(`${error.message} The tool did run.`);
  if (error instanceof InputDeclined)
    return { status: "failed", problem: { kind: "declined", message: error.message } };
  if (error instanceof InputRefused) return failed(error.message);
  if (error instanceof LaterRoundFailed) {
    const message = `The server had begun the call, and its next round failed: ${fault?.reason ?? error.message}`;
    return { status: "outcome_unknown", problem: { kind: "connection_lost", message } };
  }
  if (error instanceof SignInNeeded) return refused(error.message, error);
  if (error instanceof StepError)
    return { status: "failed", problem: { kind: "server_unavailable", message: error.message } };
  if (isServerError(error)) return failed(`${error.message} (code ${error.code})`);
  if (fault?.isBeforeSending) return refused(`The server cannot be reached: ${fault.reason}.`);
  if (isSessionExpired(error, session.transport)) return refused("The server no longer knows this session.");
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
  const message = `${cause} before a result came.${quoteOf(error)}`;
  return { status: "outcome_unknown", problem: { kind: "connection_lost", message } };
}

/** A call that asks for a task may be cancelled only through that task, so Stop gives its handle a moment to come. */
function withCancelGrace(signal: AbortSignal): AbortSignal {
  const later = new AbortController();
  const abort = (): void => later.abort(signal.reason);
  signal.addEventListener("abort", () =>
    signal.reason === "stop" ? setTimeout(abort, CANCEL_SECONDS * 1_000).unref() : abort(),
  );
  return signal.aborted ? signal : later.signal;
}

interface CallerOptions {
  requester: Requester;
  masker: Masker;
  session(): Session;
  isOpen(): boolean;
  /** Undefined for a remote server. */
  localServer(): LocalServer | undefined;
  seconds(): number;
  /** Answers the tools that Foyer adds for a server's resources. */
  runResourceTool(tool: Tool, values: JsonObject): Promise<JsonObject>;
  /** The server expected other headers than the tool's definition calls for. */
  onToolOutdated(): void;
}

/** Sends calls and follows their tasks. Every way of ending is returned as data. */
export class Caller {
  readonly #options: CallerOptions;

  constructor(options: CallerOptions) {
    this.#options = options;
  }

  #explain(error: unknown): Delivery {
    const { session, masker } = this.#options;
    const delivery = explain(error, session());
    return "problem" in delivery ? { ...delivery, problem: masker.maskAll(delivery.problem) } : delivery;
  }

  async #send({ tool, arguments: values, onProgress }: CallRequest, operation: Operation): Promise<Delivery> {
    const { requester, runResourceTool, session } = this.#options;
    if (tool.readsResources) return { status: "answered", result: await runResourceTool(tool, values) };
    if (!this.#options.isOpen()) return refused("The server ended before the call was sent.");
    const { isModern, capabilities } = session();
    const wantsLog = isModern && capabilities.logging;
    const params = {
      arguments: values,
      ...(tool.runsAsTask && { task: { ttl: TASK_LIFETIME_MS } }),
      ...(wantsLog && { _meta: { "io.modelcontextprotocol/logLevel": "info" } }),
    };
    const onprogress = ({ progress, total, message }: CallProgress): void => {
      operation.extend();
      onProgress({ progress, total, message: message && this.#options.masker.mask(message).slice(0, 500) });
    };
    const { result } = await requester.sendWithInput("tools/call", params, operation, { tool, onprogress });
    const taskId = taskIdIn(result, isModern, Boolean(tool.runsAsTask));
    return taskId ? { status: "in_task", taskId } : { status: "answered", result };
  }

  /** On 2025-11-25 a server can refuse a call until the person has been to some pages. Returns whether they have. */
  async #visitsPagesFor(error: unknown, operation: Operation): Promise<boolean> {
    const { requester } = this.#options;
    if (!isServerError(error) || error.code !== URL_ELICITATION_REQUIRED) return false;
    const pages = isJsonObject(error.data) && Array.isArray(error.data.elicitations) ? error.data.elicitations : [];
    const message = "When you have finished in your browser, send this form and Foyer makes the call again.";
    const steps = [
      ...pages.map((page) => elicitation({ ...(page as JsonObject), mode: "url" })),
      elicitation({ message, requestedSchema: {} }),
    ];
    for (const step of steps) {
      if (!(await operation.pausedFor(requester.confirm(step, operation)))) return false;
    }
    return true;
  }

  async call(request: CallRequest): Promise<Delivery> {
    const { localServer } = this.#options;
    const logId = localServer()?.log.lastId ?? 0;
    const delivery = await this.#deliver(request);
    const server = localServer();
    if (!server || delivery.status === "refused" || delivery.status === "in_task") return delivery;
    return withAftermath(delivery, server, logId);
  }

  /** The time limit starts again with each report of progress and each answer from a person. */
  #deliver(request: CallRequest): Promise<Delivery> {
    const { id: callId, chatId, signal } = request;
    const seconds = this.#options.seconds();
    const options = { callId, chatId, seconds, signal: request.tool.runsAsTask ? withCancelGrace(signal) : signal };
    return this.#options.requester.run(options, async (operation) => {
      try {
        const delivery = await this.#send(request, operation).catch(async (error) => {
          if (await this.#visitsPagesFor(error, operation)) return this.#send(request, operation);
          throw error;
        });
        if (delivery.status !== "in_task" || signal.reason !== "stop") return delivery;
        await this.#cancel(callId, delivery.taskId);
        return { status: "cancelled" };
      } catch (error) {
        if (signal.aborted) return { status: "cancelled" };
        if (rpcCodeOf(error) === HEADER_MISMATCH) this.#options.onToolOutdated();
        if (!operation.hasTimedOut) return this.#explain(error);
        const message = `Timed out: no answer or progress for ${seconds} seconds ("timeoutSeconds" in servers.json).`;
        return { status: "outcome_unknown", problem: { kind: "timeout", message } };
      }
    });
  }

  async #cancel(callId: string, taskId: string): Promise<void> {
    const { requester } = this.#options;
    const options = { callId, signal: new AbortController().signal, seconds: CANCEL_SECONDS };
    await requester.run(options, (operation) => requester.send("tasks/cancel", { taskId }, operation)).catch(() => {});
  }

  async follow(request: TaskRequest): Promise<CallEnd | LostTask> {
    const { localServer } = this.#options;
    const logId = localServer()?.log.lastId ?? 0;
    const end = await this.#poll(request);
    const server = localServer();
    if (!server) return end;
    if (end.status !== "lost") return withAftermath(end, server, logId);
    const problem = { kind: "connection_lost", message: end.reason } as const;
    return { ...end, death: server.ending && withAftermath({ status: "outcome_unknown", problem }, server, logId) };
  }

  #poll({ id: callId, chatId, taskId, signal, onProgress, onContact }: TaskRequest): Promise<CallEnd | LostTask> {
    const { requester, session, seconds } = this.#options;
    return requester.run({ callId, chatId, signal, seconds: seconds() }, async (operation) => {
      operation.taskId = taskId;
      try {
        const end = await pollTask(requester, operation, session().isModern, (message) => {
          onContact();
          onProgress({ progress: 0, message: message?.slice(0, 500) });
        });
        return end.status === "answered" ? end : failed(this.#options.masker.mask(end.message));
      } catch (error) {
        if (signal.reason === "stop" || error instanceof InputRefused) await this.#cancel(callId, taskId);
        if (signal.aborted) return { status: "cancelled" };
        if (isServerError(error)) {
          const message = `The server no longer has this call's task: ${this.#options.masker.mask(error.message)}`;
          return { status: "outcome_unknown", problem: { kind: "connection_lost", message } };
        }
        const delivery = this.#explain(error);
        const isFinal = delivery.status === "failed" && !httpStatusOf(error) && !(error instanceof StepError);
        return isFinal ? delivery : { status: "lost", reason: "problem" in delivery ? delivery.problem.message : "" };
      }
    });
  }
}
