import { createAnthropic } from "@ai-sdk/anthropic";
import type { LanguageModelV4CallOptions } from "@ai-sdk/provider";
import { isJsonObject } from "../../../../shared/json.ts";
import { mayHoldExactNumber } from "../../../../shared/numbers.ts";
import type { ModelSetup } from "../endpoint.ts";
import type { Model, ModelMessage } from "../model.ts";
import { endingAt, parseOrUndefined } from "../streams.ts";
import { callOptions, connectionOf, sdkStep } from "./ai-sdk.ts";

const BREAKPOINT = { anthropic: { cacheControl: { type: "ephemeral" } } };
/** The SDK's catalogue would miss each model that is newer than itself. */
const THINKS_ADAPTIVELY = /claude-[a-z]+-(4-[6-9]|[5-9])/;

/**
 * Spends the four breakpoints: on the tools, on the system prompt, on the end of this request, and on the end of
 * the last one, which many parallel calls would put beyond the 20 blocks that the cache looks back.
 */
function markForCaching({ prompt, tools = [] }: LanguageModelV4CallOptions): void {
  const ends = prompt.filter(({ role }, index) => role !== "assistant" && prompt[index + 1]?.role === "assistant");
  for (const item of [tools.at(-1), prompt[0], ends.at(-1), prompt.at(-1)]) {
    if (item) Object.assign(item, { providerOptions: BREAKPOINT });
  }
}

/** A model with a thinking budget refuses to start thinking in the middle of a run of calls. */
function continuesWithoutThinking(messages: ModelMessage[]): boolean {
  const firstAnswer = messages[messages.findLastIndex(({ role }) => role === "user") + 1];
  return firstAnswer?.role === "assistant" && firstAnswer.parts[0]?.type !== "reasoning";
}

/** A gateway may put a call's arguments in its first event, where the SDK would round their numbers. */
function withArgumentsAsDelta(data: string): string[] {
  const event = mayHoldExactNumber(data) && parseOrUndefined(data);
  if (!isJsonObject(event) || !isJsonObject(event.content_block) || event.content_block.type !== "tool_use")
    return [data];
  const delta = { type: "input_json_delta", partial_json: JSON.stringify(event.content_block.input) };
  return [
    JSON.stringify({ ...event, content_block: { ...event.content_block, input: {} } }),
    JSON.stringify({ type: "content_block_delta", index: event.index, delta }),
  ];
}

export function createModel(setup: ModelSetup): Model {
  const normaliser = endingAt(/^message_stop$/, withArgumentsAsDelta);
  const model = createAnthropic(connectionOf(setup, normaliser)).languageModel(setup.modelId);
  return {
    step(request, signal) {
      const options = callOptions(request);
      markForCaching(options);
      const cannotThink = !THINKS_ADAPTIVELY.test(setup.modelId) && continuesWithoutThinking(request.messages);
      if (cannotThink && options.reasoning !== "none") options.reasoning = undefined;
      return sdkStep(model, options, signal);
    },
  };
}
