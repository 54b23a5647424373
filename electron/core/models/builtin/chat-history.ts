import type { ChatHistoryItem, ChatModelResponse } from "node-llama-cpp";
import type { ModelContent } from "../../../../shared/content.ts";
import type { AnswerPart, ModelRequest, ToolResult } from "../model.ts";

function withImagesInWords(content: ModelContent[]): string {
  return content.map((it) => (it.type === "text" ? it.text : "[An image, which this model cannot see]")).join("\n\n");
}

function toResponse(parts: AnswerPart[], results: ToolResult[]): ChatModelResponse["response"] {
  const firstCall = parts.find(({ type }) => type === "call");
  return parts.map((part) => {
    if (part.type === "text") return part.text;
    if (part.type !== "call") return { type: "segment", segmentType: "thought", text: part.text, ended: true };
    const found = results.find(({ id }) => id === part.id);
    const result = found
      ? `${found.isError ? "Error: " : ""}${withImagesInWords(found.content)}`
      : "Error: there is no result.";
    return {
      type: "functionCall",
      name: part.name,
      params: part.arguments,
      result,
      startsNewChunk: part === firstCall,
    };
  });
}

/** The engine holds a whole turn, with its calls and their results, as one response, and goes on with the last. */
export function toChatHistory({ system, messages }: ModelRequest): ChatHistoryItem[] {
  const history: ChatHistoryItem[] = system ? [{ type: "system", text: system }] : [];
  for (const [index, message] of messages.entries()) {
    if (message.role === "user") history.push({ type: "user", text: withImagesInWords(message.content) });
    if (message.role !== "assistant") continue;
    const next = messages[index + 1];
    const response = toResponse(message.parts, next?.role === "tool" ? next.results : []);
    const last = history.at(-1);
    if (last?.type === "model") last.response.push(...response);
    else history.push({ type: "model", response });
  }
  if (history.at(-1)?.type !== "model") history.push({ type: "model", response: [] });
  return history;
}
