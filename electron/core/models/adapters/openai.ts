import { createOpenAI, type OpenAILanguageModelResponsesOptions } from "@ai-sdk/openai";
import { fingerprint } from "../../base/fingerprint.ts";
import type { ModelSetup } from "../endpoint.ts";
import type { Model } from "../model.ts";
import { endingAt } from "../streams.ts";
import { callOptions, connectionOf, sdkStep } from "./ai-sdk.ts";

export function createModel(setup: ModelSetup): Model {
  const model = createOpenAI(connectionOf(setup, endingAt(/^response\.(completed|incomplete|failed)$/))).responses(
    setup.modelId,
  );
  return {
    step(request, signal) {
      const { system, tools, reasoningEffort, omitsReasoningOptions } = request;
      // The SDK sends `strict: false`, and reasoning options only to models that reason.
      const openai = {
        // Nothing is kept at OpenAI, so the SDK asks for the reasoning, encrypted, and sends it back.
        store: false,
        promptCacheKey: fingerprint([system, tools]),
        reasoningSummary: omitsReasoningOptions || reasoningEffort === "none" ? null : "auto",
      } satisfies OpenAILanguageModelResponsesOptions;
      return sdkStep(model, { ...callOptions(request), providerOptions: { openai } }, signal);
    },
  };
}
