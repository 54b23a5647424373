import { SdkError, SdkErrorCode } from "@modelcontextprotocol/client";
import type { CallProblem, CallProgress } from "../../../../shared/call.ts";
import { messageOf } from "../../../../shared/errors.ts";
import { isJsonObject, type JsonObject } from "../../../../shared/json.ts";
import type { Tool } from "../../../../shared/server.ts";
import type { Masker } from "../../base/masker.ts";
import { networkFaultOf } from "../../base/network.ts";
import type { Library } from "../catalogue/resources-and-prompts.ts";
import { LaterRoundFailed, SignInNeeded, StepError } from "../connection/failure.ts";
import type { Session } from "../connection/handshake.ts";
import { httpStatusOf, isSessionExpired, quoteOf, rpcCodeOf } from "../transport/http-errors.ts";
import { isServerError, lossOf } from "../transport/lenient-transport.ts";
import { elicitation, InputDeclined, InputRefused } from "./input.ts";
import type { Errand } from "./operation.ts";
import { type Exchange, UnknownResultType, UnusableResult } from "./requester.ts";
import { runResourceTool } from "./resource-tools.ts";
import { pollTask, taskIdIn } from "./tasks.ts";

const HEADER_MISMATCH = -32020;
const URL_ELICITATION_REQUIRED = -32042;
const TASK_LIFETIME_MS = 24 * 3_600_000;
const CANCEL_SECONDS = 3;

interface Purpose {
  id: string;
  chatId: string | null;
  signal: AbortSignal;
  onProgress(progress: CallProgress): void;
}

export interface CallRequest extends Purpose {
  tool: Tool;
  arguments: JsonObject;
}

export interface TaskRequest extends Purpose {
  taskId: string;
  onContact(): void;
}

export type Ending =
  | { status: "answered"; result: JsonObject }
  | { status: "failed" | "outcome_unknown"; problem: CallProblem }
  | { status: "cancelled" };

export type Delivery =
  | Ending
  | { status: "in_task"; taskId: string }
  /** The server provably did not run it, and may once it is connected or signed in to again. */
  | { status: "refused"; problem: CallProblem; needs: "connection" | SignInNeeded };

function failed(message: string): Ending {
  return { status: "failed", problem: { kind: "protocol_error", message } };
}

function refused(message: string, needs: "connection" | SignInNeeded = "connection"): Delivery {
  return { status: "refused", problem: { kind: "server_unavailable", message }, needs };
}

function explain(error: unknown, session: Session): Delivery {
  const [loss, status, fault] = [lossOf(error), httpStatusOf(error), networkFaultOf(error)];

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
function lingering(signal: AbortSignal): AbortSignal {
  const later = new AbortController();
  const abort = (): void => later.abort(signal.reason);
  signal.addEventListener("abort", () =>
    signal.reason === "stop" ? setTimeout(abort, CANCEL_SECONDS * 1_000).unref() : abort(),
  );
  return signal.aborted ? signal : later.signal;
}

interface CallerOptions {
  exchange: Exchange;
  library: Library;
  masker: Masker;
  session(): Session;
  isOpen(): boolean;
  seconds(): number;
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

  async #send({ tool, arguments: values, onProgress }: CallRequest, errand: Errand): Promise<Delivery> {
    const { exchange, library, session } = this.#options;
    if (tool.readsResources) return { status: "answered", result: await runResourceTool(library, tool, values) };
    if (!this.#options.isOpen()) return refused("The server ended before the call was sent.");
    const { client, dialect } = session();
    const wantsLog = dialect === "modern" && client.getServerCapabilities()?.logging;
    const params = {
      arguments: values,
      ...(tool.runsAsTask && { task: { ttl: TASK_LIFETIME_MS } }),
      ...(wantsLog && { _meta: { "io.modelcontextprotocol/logLevel": "info" } }),
    };
    const onprogress = ({ progress, total, message }: CallProgress): void => {
      errand.extend();
      onProgress({ progress, total, message: message && this.#options.masker.mask(message).slice(0, 500) });
    };
    const { result } = await exchange.complete("tools/call", params, errand, { tool, onprogress });
    const taskId = taskIdIn(result, dialect === "modern", Boolean(tool.runsAsTask));
    return taskId ? { status: "in_task", taskId } : { status: "answered", result };
  }

  /** On 2025-11-25 a server can refuse a call until the person has been to some pages. Returns whether they have. */
  async #visitsPagesFor(error: unknown, errand: Errand): Promise<boolean> {
    const { exchange } = this.#options;
    if (!isServerError(error) || error.code !== URL_ELICITATION_REQUIRED) return false;
    const pages = isJsonObject(error.data) && Array.isArray(error.data.elicitations) ? error.data.elicitations : [];
    const message = "When you have finished in your browser, send this form and Foyer makes the call again.";
    const steps = [
      ...pages.map((page) => elicitation({ ...(page as JsonObject), mode: "url" })),
      elicitation({ message, requestedSchema: {} }),
    ];
    for (const step of steps) {
      if (!(await errand.pausedFor(exchange.confirm(step, errand)))) return false;
    }
    return true;
  }

  /** The time limit starts again with each report of progress and each answer from a person. */
  call(request: CallRequest): Promise<Delivery> {
    const { id: callId, chatId, signal } = request;
    const seconds = this.#options.seconds();
    const options = { callId, chatId, seconds, signal: request.tool.runsAsTask ? lingering(signal) : signal };
    return this.#options.exchange.run(options, async (errand) => {
      try {
        const delivery = await this.#send(request, errand).catch(async (error) => {
          if (await this.#visitsPagesFor(error, errand)) return this.#send(request, errand);
          throw error;
        });
        if (delivery.status !== "in_task" || signal.reason !== "stop") return delivery;
        await this.#cancel(callId, delivery.taskId);
        return { status: "cancelled" };
      } catch (error) {
        if (signal.aborted) return { status: "cancelled" };
        if (rpcCodeOf(error) === HEADER_MISMATCH) this.#options.onToolOutdated();
        if (!errand.hasTimedOut) return this.#explain(error);
        const message = `Timed out: no answer or progress for ${seconds} seconds ("timeoutSeconds" in servers.json).`;
        return { status: "outcome_unknown", problem: { kind: "timeout", message } };
      }
    });
  }

  async #cancel(callId: string, taskId: string): Promise<void> {
    const { exchange } = this.#options;
    const options = { callId, signal: new AbortController().signal, seconds: CANCEL_SECONDS };
    await exchange.run(options, (errand) => exchange.send("tasks/cancel", { taskId }, errand)).catch(() => {});
  }

  /** `lost` means that the task may still be there, for a later connection to follow. */
  follow({
    id: callId,
    chatId,
    taskId,
    signal,
    onProgress,
    onContact,
  }: TaskRequest): Promise<Ending | { status: "lost"; reason: string }> {
    const { exchange, session, seconds } = this.#options;
    return exchange.run({ callId, chatId, signal, seconds: seconds() }, async (errand) => {
      errand.taskId = taskId;
      try {
        const end = await pollTask(exchange, errand, session().dialect === "modern", (message) => {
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
