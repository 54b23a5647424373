import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { sdkModel } from "./ai-sdk.ts";
import type { Model } from "./model.ts";
import type { ModelSetup } from "./models.ts";

export function createModel(setup: ModelSetup): Model {
  const { baseUrl, apiKey, headers, modelId } = setup;
  const fetch = setup.fetch as typeof globalThis.fetch;
  const provider = createOpenAICompatible({
    name: "compatible",
    baseURL: baseUrl,
    apiKey,
    headers,
    fetch,
    includeUsage: true,
  });
  return sdkModel(provider.chatModel(modelId), setup);
}
