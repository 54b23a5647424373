import type { Call } from "./call.ts";
import type { ContentRef } from "./content.ts";
import type { JsonObject } from "./json.ts";

export type TurnStatus = "running" | "needs_approval" | "done" | "stopped" | "step_limit" | "failed";

export type TurnErrorKind =
  | "setup"
  | "auth"
  | "quota"
  | "unknown_model"
  | "context_full"
  | "network"
  | "provider"
  | "cut_off"
  | "interrupted"
  | "internal";

/** `message` says what failed and what to do next. */
export interface TurnError {
  kind: TurnErrorKind;
  message: string;
}

/** A whole server, or one tool of it. */
export interface Switch {
  server: string;
  tool: string | null;
}

export function isSwitchedOff(switchedOff: Switch[], server: string, tool: string | null): boolean {
  return switchedOff.some((it) => it.server === server && (it.tool === null || it.tool === tool));
}

/** A resource that goes with a chat's next message whenever it has changed. */
export interface Pin {
  server: string;
  uri: string;
  name: string;
  /** Of the content that the model last saw. Null until it has, and once the server announces a change. */
  sent: string | null;
}

export interface Chat {
  id: string;
  title: string;
  /** The model chosen for this chat; null follows the default. */
  model: string | null;
  /** What this chat does without, beyond what servers.json switches off. */
  switchedOff: Switch[];
  pins: Pin[];
  /** The state of the latest turn. */
  status: TurnStatus;
  error: TurnError | null;
  /** What the latest turn went without: servers that were down, tools that the provider cannot take. */
  notices: string[];
  createdAt: number;
  updatedAt: number;
}

export interface Attachment {
  type: "attachment";
  /** A `prompt` is one message of a server's prompt, and a `view` is what a call's view added. */
  kind: "resource" | "pinned" | "prompt" | "view";
  /** A prompt can also put words in the model's mouth. */
  role?: "assistant";
  server: string;
  /** A resource's address, a prompt's name or a view's address. */
  uri: string;
  name: string;
  content: ContentRef;
}

/** `replay` is whatever the provider needs back unchanged, such as a signature. */
export type Part =
  | { type: "text"; text: string; replay?: JsonObject }
  | { type: "reasoning"; text: string; replay?: JsonObject }
  | { type: "call"; callId: string; name: string; providerCallId: string; replay?: JsonObject }
  | Attachment;

export interface Usage {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

export interface Message {
  id: string;
  chatId: string;
  parentId: string | null;
  role: "user" | "assistant";
  parts: Part[];
  /** `incomplete` is an answer that Stop, an error or a crash cut short. */
  status: "streaming" | "complete" | "incomplete";
  model: string | null;
  usage: Usage | null;
  createdAt: number;
}

/** A stretch of a chat's current branch, oldest first, with its messages' calls and those that views have open. */
export interface ChatPage {
  chat: Chat;
  messages: Message[];
  calls: Call[];
  hasEarlier: boolean;
}
