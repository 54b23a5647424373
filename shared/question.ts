import type { JsonObject } from "./json.ts";

export type QuestionBody =
  /** `schema` is a flat object of strings, numbers, booleans and choices. */
  | { kind: "form"; message: string; schema: JsonObject }
  /** Accepting opens `url`, which is http or https. */
  | { kind: "url"; message: string; url: string };

/** Something that a server waits for a person to answer. It lasts only as long as the request that asked it. */
export type Question = QuestionBody & {
  id: string;
  server: string;
  /** Null when no chat's call asked it. */
  chatId: string | null;
  callId: string | null;
  createdAt: number;
};

export type QuestionReply = { action: "accept"; content?: JsonObject } | { action: "decline" | "cancel" };
