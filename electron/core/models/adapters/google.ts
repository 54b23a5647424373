import { createGoogle, type GoogleLanguageModelOptions } from "@ai-sdk/google";
import { withImagesAfterResults } from "../messages.ts";
import type { Model } from "../model.ts";
import type { ModelSetup } from "../providers.ts";
import { callOptions, connectionOf, sdkStep } from "./ai-sdk.ts";

const CANNOT_THINK = /gemini-(1|2\.0)|gemma-[1-3]/;

export function createModel(setup: ModelSetup): Model {
  const model = createGoogle(connectionOf(setup)).languageModel(setup.modelId);
  return {
    step(request, signal) {
      // Only the newer models take an image inside a function's response.
      const options = callOptions({ ...request, messages: request.messages.flatMap(withImagesAfterResults) });
      if (request.omitsReasoningOptions || CANNOT_THINK.test(setup.modelId)) {
        options.reasoning = undefined;
      } else if (request.reasoningEffort !== "none") {
        const google = { thinkingConfig: { includeThoughts: true } } satisfies GoogleLanguageModelOptions;
        options.providerOptions = { google };
      }
      return sdkStep(model, options, signal);
    },
  };
}
