import type { ModelContent } from "../../../shared/content.ts";
import type { ModelMessage } from "../models/model.ts";

// Bytes follow tokens across scripts, unlike characters. Data is denser than the prose and schemas of definitions.
export const BYTES_PER_TOKEN = 3;
const DEFINITION_BYTES_PER_TOKEN = 4;
// What the largest image that Foyer sends costs with the dearest provider.
const IMAGE_TOKENS = 1_600;
const FRAMING_TOKENS = 8;

export function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

export function textTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

export function definitionTokens(definition: object): number {
  return Math.ceil(Buffer.byteLength(JSON.stringify(definition)) / DEFINITION_BYTES_PER_TOKEN);
}

export function contentTokens(content: ModelContent[]): number {
  return sum(content.map((it) => (it.type === "text" ? textTokens(it.text) : IMAGE_TOKENS) + FRAMING_TOKENS));
}

export function messageTokens(message: ModelMessage): number {
  if (message.role === "user") return contentTokens(message.content);
  if (message.role === "tool")
    return sum(message.results.map(({ content }) => contentTokens(content) + 2 * FRAMING_TOKENS));
  const texts = message.parts.map((it) =>
    it.type === "call" ? it.id + it.name + JSON.stringify(it.arguments) : it.text,
  );
  return sum(texts.map((text) => textTokens(text) + 2 * FRAMING_TOKENS));
}
