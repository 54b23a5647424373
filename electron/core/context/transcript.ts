import type { Part } from "../../../shared/chat.ts";
import { textOf } from "../models/messages.ts";
import type { StoredMessage } from "../store/messages.ts";
import { abridged } from "./abridge.ts";
import { outcomeForModel } from "./call-outcome.ts";
import { type History, revertedText } from "./history.ts";

const RESULT_BYTES = 1_500;

/** Messages as plain text for a summary, in pieces of at most `bytes`. Results are abridged and keep their ids. */
export function transcriptPieces(messages: StoredMessage[], { calls, excerpts }: History, bytes: number): string[] {
  const callsById = new Map(calls.map((call) => [call.id, call]));
  const lineOf = (part: Part, role: StoredMessage["role"]): string => {
    if (part.type === "text") return `${role === "user" ? "User" : "Assistant"}: ${part.text}`;
    if (part.type === "reverted") return revertedText(part);
    if (part.type === "attachment") {
      const text = abridged(textOf(excerpts.get(part.content.id) ?? []), RESULT_BYTES);
      return `Attachment ${part.uri} (id: "${part.content.id}"): ${text}`;
    }
    const call = part.type === "call" && callsById.get(part.callId);
    if (!call) return "";
    const id = call.result?.id;
    const outcome = textOf(outcomeForModel(call, excerpts.get(id ?? "") ?? []));
    const values = abridged(JSON.stringify(call.arguments), RESULT_BYTES);
    return `Call ${part.calledName ?? part.name} ${values}\nResult${id ? ` (id: "${id}")` : ""}: ${abridged(outcome, RESULT_BYTES)}`;
  };

  const pieces: string[] = [];
  let room = 0;
  for (const whole of messages.flatMap(({ parts, role }) => parts.map((part) => lineOf(part, role))).filter(Boolean)) {
    const line = `${abridged(whole, bytes - 2)}\n\n`;
    const size = Buffer.byteLength(line);
    if (size > room) {
      pieces.push("");
      room = bytes;
    }
    pieces[pieces.length - 1] += line;
    room -= size;
  }
  return pieces;
}
