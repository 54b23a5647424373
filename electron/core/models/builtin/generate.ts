import { randomUUID } from "node:crypto";
import { LlamaChat, type LlamaChatResponseChunk } from "node-llama-cpp";
import type { ReasoningEffort } from "../../../../shared/settings.ts";
import { ModelError, type ModelRequest, type StepEvent } from "../model.ts";
import { chatFormat } from "./chat-format.ts";
import { toChatHistory } from "./chat-history.ts";
import type { Engine } from "./engine.ts";

const MIN_ANSWER_TOKENS = 64;
/** Small models can fall into repeating a call for ever. */
const MAX_PARALLEL_CALLS = 8;
const THOUGHT_TOKENS: Record<ReasoningEffort, number> = { none: 0, low: 512, medium: 2_048, high: 16_384 };

function contextFull({ name, contextWindow }: Engine, need: string): ModelError {
  return new ModelError(
    "context_full",
    `This chat is too long for ${name}: ${need}, and its context holds ${contextWindow} tokens. ` +
      "Start a new chat, switch off some tools, or raise the provider's contextWindow.",
  );
}

/** Takes one step. The engine keeps the last prompt, so only what differs from it is read again. */
export async function generate(
  engine: Engine,
  request: ModelRequest,
  signal: AbortSignal,
  emit: (event: StepEvent) => void,
): Promise<void> {
  const { sequence, contextWindow, sampling } = engine;
  const { wrapper, functions } = chatFormat(sequence.model, request);
  const chatHistory = toChatHistory(request);
  const prompt = wrapper.generateContextState({ chatHistory }).contextText.tokenize(sequence.model.tokenizer);
  const room = contextWindow - prompt.length;
  if (room < MIN_ANSWER_TOKENS) throw contextFull(engine, `with its tools it takes ${prompt.length} tokens`);
  const cacheRead = sequence.compareContextTokens(prompt).firstDifferentIndex;
  const outputBefore = sequence.tokenMeter.usedOutputTokens;
  const ranOut = contextFull(engine, "the answer ran out of room");

  let block = 0;
  let lastType: string | undefined;
  const onResponseChunk = ({ segmentType, text }: LlamaChatResponseChunk): void => {
    const type = segmentType === "thought" ? "reasoning" : "text";
    // Templates put blank lines between the parts of an answer.
    const shown = type === lastType ? text : text.trimStart();
    if (!shown) return;
    if (type !== lastType) block++;
    lastType = type;
    emit({ type, block: String(block), text: shown });
  };

  const chat = new LlamaChat({ contextSequence: sequence, chatWrapper: wrapper, autoDisposeSequence: false });
  try {
    const { functionCalls = [], metadata } = await chat.generateResponse(chatHistory, {
      ...sampling,
      functions,
      maxParallelFunctionCalls: MAX_PARALLEL_CALLS,
      maxTokens: room,
      // Reasoning always leaves room for an answer.
      budgets: { thoughtTokens: Math.min(THOUGHT_TOKENS[request.reasoningEffort ?? "medium"], Math.floor(room / 2)) },
      // The penalty would punish copying an id or a name from a result.
      repeatPenalty: false,
      contextShift: {
        // Asked for only when the library is about to drop the start of the chat unannounced.
        size: () => {
          throw ranOut;
        },
      },
      signal,
      onResponseChunk,
    });
    if (metadata.stopReason === "maxTokens") throw ranOut;
    for (const { functionName, params } of functionCalls)
      emit({ type: "call", id: randomUUID(), name: functionName, input: JSON.stringify(params ?? {}) });
    const output = sequence.tokenMeter.usedOutputTokens - outputBefore;
    emit({ type: "finish", reason: "complete", usage: { input: prompt.length, output, cacheRead, cacheWrite: 0 } });
  } finally {
    chat.dispose();
  }
}
