import type { Call } from "../../../shared/call.ts";
import type { Attachment, Part } from "../../../shared/chat.ts";
import { stripHidden } from "../../../shared/hidden-characters.ts";
import type { ProviderType } from "../../../shared/settings.ts";
import { fingerprint } from "../fingerprint.ts";
import type { AnswerPart, ModelContent, ModelMessage, ToolResult } from "../models/model.ts";
import { IMAGE_TYPES } from "../models/providers.ts";
import type { StoredMessage } from "../store/messages.ts";
import { outcomeForModel } from "./call-outcome.ts";
import { withinImageLimits } from "./images.ts";
import { legalName } from "./tool-names.ts";

export interface History {
  messages: StoredMessage[];
  calls: Call[];
  excerpts: Map<string, ModelContent[]>;
}

/** What the request is for. Reasoning and signatures are only valid under what they were made under. */
export interface Target {
  type: ProviderType;
  model: string;
  prefixId: string;
}

const goOn = (): ModelMessage => ({ role: "user", content: [{ type: "text", text: "Continue." }] });

function headingOf({ kind, uri, server, name }: Attachment): string {
  if (kind === "prompt") return "";
  if (kind === "view") return `From the view of "${name}" on the server "${server}":\n`;
  return `${kind === "pinned" ? "This is the current content of" : "The user attached"} ${uri} from the server "${server}":\n`;
}

function userContent(part: Part, { excerpts }: History): ModelContent[] {
  if (part.type === "text") return [{ type: "text", text: part.text }];
  if (part.type !== "attachment") return [];
  const [text, ...images] = excerpts.get(part.content.id) ?? [];
  return [
    { type: "text", text: `${stripHidden(headingOf(part))}${text?.type === "text" ? text.text : ""}` },
    ...images,
  ];
}

/** Providers refuse blank text. */
function sendable(content: ModelContent[]): ModelContent[] {
  return content.filter((it) => it.type !== "text" || it.text.trim());
}

/** A provider gets back its own id if that is sound. Otherwise nine letters and digits, which all of them take. */
function callId(own: string | undefined, call: Call, { type }: Target, used: Set<string>): string {
  // Some open models expect their own form, such as `functions.search:0`.
  const legal = type === "openai-compatible" ? /^[\w.:-]{1,64}$/ : /^[\w-]{1,64}$/;
  let id = own && legal.test(own) ? own : undefined;
  for (let attempt = 0; !id || used.has(id); attempt++) id = fingerprint([call.id, attempt]).slice(0, 9);
  used.add(id);
  return id;
}

const isSpoken = (part: AnswerPart): boolean => part.type === "call" || (part.type === "text" && !!part.text.trim());

/**
 * Turns a stored branch into messages that any provider accepts, wherever Stop, a crash or a change of model cut in:
 * each call has one result, ids are distinct, roles alternate, and the last word is not the model's.
 */
export function toModelMessages(history: History, target: Target): ModelMessage[] {
  const calls = new Map(history.calls.map((call) => [call.id, call]));
  const usedIds = new Set<string>();
  const messages: ModelMessage[] = [];
  const endsWithAnswer = (): boolean => (messages.at(-1)?.role ?? "assistant") === "assistant";

  for (const message of history.messages) {
    if (message.role === "user") {
      for (const part of message.parts) {
        const content = sendable(userContent(part, history));
        const [first] = content;
        const last = messages.at(-1);
        if (part.type === "attachment" && part.role && first?.type === "text") {
          if (endsWithAnswer()) messages.push(goOn());
          messages.push({ role: "assistant", parts: [first] });
        } else if (last?.role === "user") last.content.push(...content);
        else if (first) messages.push({ role: "user", content });
      }
      continue;
    }

    const isOwn = message.model === target.model;
    const canReplay = isOwn && message.prefixId === target.prefixId && message.status === "complete";
    const parts: AnswerPart[] = [];
    const results: ToolResult[] = [];
    for (const part of message.parts) {
      if (part.type === "attachment") continue;
      const replay = canReplay ? part.replay : undefined;
      if (part.type !== "call") {
        // Gemini may hang a signature on empty text, which the others refuse.
        const isKept = part.type === "text" ? part.text.trim() || replay?.google : canReplay;
        if (isKept) parts.push({ type: part.type, text: part.text, replay });
        continue;
      }
      const call = calls.get(part.callId);
      if (!call) continue;
      const id = callId(isOwn ? part.providerCallId : undefined, call, target, usedIds);
      const name = legalName(part.name);
      const values = call.proposedArguments ?? call.arguments;
      // A signature is not sent with a call that had to be changed.
      parts.push({ type: "call", id, name, arguments: values, replay: name === part.name ? replay : undefined });
      const content = sendable(outcomeForModel(call, history.excerpts.get(call.result?.id ?? "") ?? []));
      results.push({ id, name, isError: call.status !== "succeeded", content });
    }
    if (!parts.some(isSpoken)) continue;
    if (endsWithAnswer()) messages.push(goOn());
    messages.push({ role: "assistant", parts });
    if (results.length > 0) messages.push({ role: "tool", results });
  }
  if (endsWithAnswer()) messages.push(goOn());
  return withinImageLimits(messages, IMAGE_TYPES[target.type]);
}
