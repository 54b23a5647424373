import type { PromptMessage } from "./catalogue.ts";
import type { JsonObject } from "./json.ts";

export type QuestionBody =
  /** `schema` is a flat object of strings, numbers, booleans and choices. */
  | { kind: "form"; message: string; schema: JsonObject }
  /** Accepting opens `url`, which is http or https. */
  | { kind: "url"; message: string; url: string }
  /** The server wants to use `model`. It gets only these messages, never the chat. */
  | { kind: "sampling_request"; model: string; system: string; messages: PromptMessage[]; maxTokens: number }
  /** What the model said. Accepting sends it, or the reply's `text` instead, to the server. */
  | { kind: "sampling_reply"; model: string; text: string };

/** Something that a server waits for a person to answer. It lasts only as long as the request that asked it. */
export type Question = QuestionBody & {
  id: string;
  server: string;
  /** Null when no chat's call asked it. */
  chatId: string | null;
  callId: string | null;
  createdAt: number;
};

export type QuestionReply =
  { action: "accept"; content?: JsonObject; text?: string } | { action: "decline" | "cancel" };

/** The values that a form starts with. */
export function defaultsOf({ properties }: JsonObject): JsonObject {
  const fields = Object.entries(properties as Record<string, JsonObject>);
  return Object.fromEntries(
    fields.flatMap(([name, field]) => (field.default === undefined ? [] : [[name, field.default]])),
  );
}
