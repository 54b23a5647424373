import { setTimeout as sleep } from "node:timers/promises";
import {
  type Client,
  RELATED_TASK_META_KEY,
  type RequestOptions,
  type Tool as SdkTool,
} from "@modelcontextprotocol/client";
import { z } from "zod";
import { isJsonObject, type Json, type JsonObject, nestsDeeperThan } from "../../../../shared/json.ts";
import type { QuestionBody } from "../../../../shared/question.ts";
import type { Tool } from "../../../../shared/server.ts";
import { MAX_NESTING, TOO_DEEP } from "../../base/limits.ts";
import type { Masker } from "../../base/masker.ts";
import { yieldToEventLoop } from "../../base/slices.ts";
import { maskDefinition } from "../catalogue/mask-prose.ts";
import { NO_TIMEOUT } from "../connection/handshake.ts";
import { currentCallId } from "../transport/lenient-transport.ts";
import { payloadOf } from "../transport/normalise.ts";
import { answerInput, InputRefused, type InputServices } from "./input.ts";
import { Errand, type ErrandOptions } from "./operation.ts";

const MAX_ROUNDS = 50;
const IDLE_ROUND_MS = 250;
const ANY_RESULT = z.looseObject({});

export class UnusableResult extends Error {}

/** A result that says neither that the request is done nor how it goes on. */
export class UnknownResultType extends Error {}

function checkResultType(method: string, { resultType = "complete", ...fields }: JsonObject): void {
  const isFollowable =
    resultType === "input_required"
      ? (isJsonObject(fields.inputRequests) && Object.keys(fields.inputRequests).length > 0) ||
        typeof fields.requestState === "string"
      : resultType === "task" && /^(tools\/call|tasks\/)/.test(method) && typeof fields.taskId === "string";
  if (resultType === "complete" || resultType === null || isFollowable) return;
  throw new UnknownResultType(
    `The server's answer is not a valid result of its type, ${JSON.stringify(resultType).slice(0, 100)}.`,
  );
}

/** The fields of a result that go back to the server and to no model or file, so they must stay as they came. */
function handlesIn(method: string, result: JsonObject, isModern: boolean): JsonObject {
  const fields = [
    ...(method.endsWith("/list") ? ["nextCursor"] : []),
    ...(isModern && result.resultType === "input_required" ? ["requestState", "inputRequests"] : []),
    ...((isModern && result.resultType === "task") || method === "tasks/get" ? ["taskId", "inputRequests"] : []),
  ];
  return Object.fromEntries(Object.entries(result).filter(([key]) => fields.includes(key)));
}

/** The page that a question opens is the server's own, and may need the token in its address. */
function maskQuestion(request: JsonObject, masker: Masker): JsonObject {
  if (!isJsonObject(request.params)) return request;
  const { url, requestedSchema, ...rest } = request.params;
  const form = requestedSchema && { requestedSchema: maskDefinition(requestedSchema, masker) };
  return { ...request, params: { ...masker.maskAll(rest), ...(url ? { url } : {}), ...(form || {}) } };
}

interface ExchangeOptions extends InputServices {
  name: string;
  masker: Masker;
  /** Aborts when the link ends. */
  life: AbortSignal;
  client(): Client;
  roots(): JsonObject[];
}

interface Sending {
  /** Makes the request a `tools/call` of this tool. */
  tool?: Tool;
  onprogress?: RequestOptions["onprogress"];
}

/** Foyer's requests to one server, and that server's questions in return. */
export class Exchange {
  readonly #options: ExchangeOptions;
  readonly #errands = new Set<Errand>();
  /** The addresses that had a key masked, so that the server gets its own back. Null where two look the same. */
  readonly #uris = new Map<string, string | null>();
  #idle = Promise.withResolvers<void>();

  constructor(options: ExchangeOptions) {
    this.#options = options;
  }

  get isBusy(): boolean {
    return this.#errands.size > 0;
  }

  /** Earlier revisions have no `resultType`, so there a field of that name is only data. */
  get #isModern(): boolean {
    return this.#options.client().getProtocolEra() === "modern";
  }

  /** Resolves when no errand is running. */
  async idle(): Promise<void> {
    while (this.isBusy) await this.#idle.promise;
  }

  async run<T>(options: ErrandOptions, work: (errand: Errand) => Promise<T>): Promise<T> {
    const errand = new Errand(options);
    this.#errands.add(errand);
    try {
      return await work(errand);
    } finally {
      this.#errands.delete(errand);
      errand.end();
      if (!this.isBusy) {
        this.#idle.resolve();
        this.#idle = Promise.withResolvers();
      }
    }
  }

  /** One request, and its result as the server sent it but for secrets. */
  async send(
    method: string,
    params: JsonObject,
    errand: Errand,
    { tool, onprogress }: Sending = {},
  ): Promise<JsonObject> {
    const client = this.#options.client();
    // The SDK would cancel a finished request when the errand's own signal aborts later.
    const pending = new AbortController();
    const abort = (): void => pending.abort(errand.signal.reason);
    errand.signal.throwIfAborted();
    // Progress and errors are masked as they come, with no time to look for new keys.
    void this.#options.masker.catchUp();
    errand.signal.addEventListener("abort", abort);
    const options = { signal: pending.signal, timeout: NO_TIMEOUT, onprogress };
    // With a definition the SDK mirrors arguments into headers and never resends. Foyer checks the output itself.
    const toolDefinition = { name: tool?.name, inputSchema: tool?.inputSchema } as SdkTool;
    const uri = typeof params.uri === "string" && this.#uris.get(params.uri);
    const request = (): Promise<object> =>
      tool
        ? client.callTool({ ...params, name: tool.name }, { ...options, toolDefinition })
        : client.request({ method, params: uri ? { ...params, uri } : params }, ANY_RESULT, options);
    const answer = errand.callId ? currentCallId.run(errand.callId, request) : request();
    const result = payloadOf(
      await answer
        .catch((error) => this.#throwMasked(error))
        .finally(() => errand.signal.removeEventListener("abort", abort)),
    );
    // Parsing, masking and storing a large result would add up to a stall.
    await yieldToEventLoop();
    if (nestsDeeperThan(result, MAX_NESTING)) throw new UnusableResult(`The server's answer ${TOO_DEEP}.`);
    if (this.#isModern) checkResultType(method, result);
    const { masker } = this.#options;
    await masker.catchUp();
    if (method === "prompts/list") return maskDefinition(result, masker);
    const masked = masker.maskAll(result, (shown, real) =>
      this.#uris.set(shown, this.#uris.has(shown) && this.#uris.get(shown) !== real ? null : real),
    );
    await yieldToEventLoop();
    // On 2025-11-25 a task's handle is one level down.
    const task = params.task && isJsonObject(result.task) && result.task.taskId && { taskId: result.task.taskId };
    return { ...masked, ...handlesIn(method, result, this.#isModern), ...(task ? { task } : {}) };
  }

  /** The same error, since callers go by its class and code. */
  #throwMasked(error: unknown): never {
    if (!(error instanceof Error)) throw error;
    const value = this.#options.masker.mask(error.message);
    throw value === error.message ? error : Object.defineProperty(error, "message", { value });
  }

  /** Sends a request, and again with answers for as long as the server asks for them. */
  async complete(
    method: string,
    params: JsonObject,
    errand: Errand,
    sending?: Sending,
  ): Promise<{ result: JsonObject; neededInput: boolean }> {
    let more: JsonObject = {};
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const result = await this.send(method, { ...params, ...more }, errand, sending);
      if (!this.#isModern || result.resultType !== "input_required") return { result, neededInput: round > 0 };
      const { inputRequests, requestState } = result;
      const inputResponses = await this.answerAll(inputRequests, errand);
      const isEmpty = Object.keys(inputResponses).length === 0;
      if (isEmpty) await sleep(IDLE_ROUND_MS, undefined, { signal: errand.signal });
      more = { ...(!isEmpty && { inputResponses }), ...(typeof requestState === "string" && { requestState }) };
    }
    throw new InputRefused(`The server still wanted more input after ${MAX_ROUNDS} rounds.`);
  }

  async answerAll(requests: Json | undefined, errand: Errand): Promise<JsonObject> {
    const answers: [string, JsonObject][] = [];
    for (const [key, request] of Object.entries(isJsonObject(requests) ? requests : {})) {
      answers.push([
        key,
        await errand.pausedFor(this.#answer(isJsonObject(request) ? request : {}, errand, errand.signal)),
      ]);
    }
    return Object.fromEntries(answers);
  }

  /** Returns whether the person accepted. */
  async confirm(body: QuestionBody, { callId, chatId, signal }: Errand): Promise<boolean> {
    const { name: server, questions, masker } = this.#options;
    const shown = "message" in body ? { ...body, message: masker.mask(body.message) } : body;
    return (await questions.ask({ server, callId, chatId }, shown, signal)).action === "accept";
  }

  async #answer(request: JsonObject, errand: Errand | undefined, signal: AbortSignal): Promise<JsonObject> {
    const { name: server, life, roots, masker } = this.#options;
    await masker.catchUp();
    const asker = { server, callId: errand?.callId ?? null, chatId: errand?.chatId ?? null };
    const signals = [signal, life, ...(errand ? [errand.signal] : [])];
    return answerInput(maskQuestion(request, masker), asker, AbortSignal.any(signals), {
      ...this.#options,
      roots: roots(),
    });
  }

  /**
   * A request of the server's own, on a handshake revision. Over HTTP it comes on its call's stream, and for a task it
   * names that. On a pipe nothing says whose it is, so it goes to the latest call that is not already asking.
   */
  async answerServer(request: JsonObject, signal: AbortSignal): Promise<JsonObject> {
    const meta = isJsonObject(request.params) && isJsonObject(request.params._meta) ? request.params._meta : {};
    const related = meta[RELATED_TASK_META_KEY];
    const all = [...this.#errands];
    const calls = all.filter(({ callId }) => callId);
    const errand =
      calls.find(({ taskId }) => taskId && isJsonObject(related) && taskId === related.taskId) ??
      calls.find(({ callId }) => callId === currentCallId.getStore()) ??
      calls.findLast(({ isPaused }) => !isPaused) ??
      calls.at(-1);
    // Every clock stops, since the guess may be wrong and the server may do nothing else meanwhile.
    const result = await all.reduce((answer, each) => each.pausedFor(answer), this.#answer(request, errand, signal));
    return related ? { ...result, _meta: { [RELATED_TASK_META_KEY]: related } } : result;
  }
}
