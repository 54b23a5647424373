import type {
  LanguageModelV4,
  LanguageModelV4FilePart,
  LanguageModelV4Message,
  LanguageModelV4StreamPart,
  LanguageModelV4TextPart,
  SharedV4ProviderOptions,
} from "@ai-sdk/provider";
import type { JsonObject } from "../../../shared/json.ts";
import { type Model, type ModelContent, ModelError, type ModelMessage, type StepEvent } from "./model.ts";
import { explainProviderError, type ProviderPlace } from "./provider-errors.ts";

function toPart(content: ModelContent): LanguageModelV4TextPart | LanguageModelV4FilePart {
  if (content.type === "text") return content;
  return { type: "file", mediaType: content.mimeType, data: { type: "data", data: content.data } };
}

function toMessages(message: ModelMessage): LanguageModelV4Message[] {
  if (message.role === "user") return [{ role: "user", content: message.content.map(toPart) }];
  if (message.role === "assistant") {
    const content = message.parts.map((part) => {
      const providerOptions = part.replay as SharedV4ProviderOptions | undefined;
      return part.type === "call"
        ? {
            type: "tool-call" as const,
            toolCallId: part.id,
            toolName: part.name,
            input: part.arguments,
            providerOptions,
          }
        : { type: part.type, text: part.text, providerOptions };
    });
    return [{ role: "assistant", content }];
  }
  const results = message.results.map(({ id, name, isError, content }) => {
    const value = content.map((it) => (it.type === "text" ? it.text : "[An image, in the next message]")).join("\n");
    const output = { type: isError ? ("error-text" as const) : ("text" as const), value };
    return { type: "tool-result" as const, toolCallId: id, toolName: name, output };
  });
  // Chat Completions takes no image in a tool message.
  const images = message.results.flatMap(({ name, content }): ModelContent[] => {
    const found = content.filter(({ type }) => type === "image");
    return found.length > 0 ? [{ type: "text", text: `Images from the result of ${name}:` }, ...found] : [];
  });
  const shown: LanguageModelV4Message[] = images.length > 0 ? [{ role: "user", content: images.map(toPart) }] : [];
  return [{ role: "tool", content: results }, ...shown];
}

function toEvent(part: LanguageModelV4StreamPart): StepEvent | undefined {
  const replay = "providerMetadata" in part ? (part.providerMetadata as JsonObject | undefined) : undefined;
  switch (part.type) {
    case "text-start":
    case "text-delta":
    case "text-end":
      return { type: "text", block: part.id, text: "delta" in part ? part.delta : "", replay };
    case "reasoning-start":
    case "reasoning-delta":
    case "reasoning-end":
      return { type: "reasoning", block: part.id, text: "delta" in part ? part.delta : "", replay };
    case "tool-call":
      return { type: "call", id: part.toolCallId, name: part.toolName, input: part.input, replay };
    case "error":
      throw part.error;
    case "finish": {
      const { unified } = part.finishReason;
      if (unified === "error") throw new ModelError("provider", "The provider ended its answer with an error.");
      const { inputTokens: input, outputTokens: output } = part.usage;
      const usage =
        input.total === undefined
          ? null
          : {
              input: input.total,
              output: output.total ?? 0,
              cacheRead: input.cacheRead ?? 0,
              cacheWrite: input.cacheWrite ?? 0,
            };
      return {
        type: "finish",
        reason: unified === "length" ? "length" : unified === "content-filter" ? "refused" : "complete",
        usage,
      };
    }
    default:
      return undefined;
  }
}

/** Takes single steps with one of the AI SDK's providers. The loop stays Foyer's, because it must own the commits. */
export function sdkModel(model: LanguageModelV4, place: ProviderPlace): Model {
  return {
    async *step({ system, tools, messages }, abortSignal) {
      try {
        const { stream } = await model.doStream({
          prompt: [{ role: "system", content: system }, ...messages.flatMap(toMessages)],
          tools: tools.map((tool) => ({ type: "function", ...tool })),
          abortSignal,
        });
        for await (const part of stream) {
          const event = toEvent(part);
          if (event) yield event;
        }
      } catch (error) {
        throw explainProviderError(error, place);
      }
    },
  };
}
