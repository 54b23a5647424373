import type { Message } from "../../../../shared/chat.ts";
import type { ChatFile } from "./chat-file.ts";

const PARTS_OF = {
  user: ["text", "attachment"],
  assistant: ["text", "reasoning", "call"],
  note: ["compaction", "reverted"],
};

function byId<T extends { id: string }>(items: T[], kind: string): Map<string, T> {
  const found = new Map<string, T>();
  for (const item of items) {
    if (found.has(item.id)) throw new Error(`Two ${kind} have the id "${item.id}".`);
    found.set(item.id, item);
  }
  return found;
}

/** Makes sure that a file's messages form a tree and that all it refers to is there. Returns them, parents first. */
export function checkLinks(file: ChatFile): Message[] {
  const messages = byId([...file.messages, ...file.otherMessages], "messages");
  const calls = byId([...file.calls, ...file.otherCalls], "calls");
  const earlier = new Map<string, Message>();
  const need = (holds: boolean, fault: string): void => {
    if (!holds) throw new Error(fault);
  };
  const needContent = (id: string): void => need(Object.hasOwn(file.contents, id), `The content "${id}" is missing.`);
  const needEarlier = (id: string | null): void =>
    need(id === null || earlier.has(id), `The message "${id}" is missing, or comes after one that refers to it.`);

  for (const id of file.order) {
    const message = messages.get(id);
    if (!message || earlier.has(id)) throw new Error(`order lists "${id}" twice, or there is no such message.`);
    needEarlier(message.parentId);
    for (const part of message.parts) {
      need(
        PARTS_OF[message.role].includes(part.type),
        `The ${message.role}'s message "${id}" cannot hold a ${part.type}.`,
      );
      if (part.type === "attachment") needContent(part.content.id);
      if (part.type === "call") need(calls.get(part.callId)?.messageId === id, `The call "${part.callId}" is missing.`);
      if (part.type === "compaction") [part.clearedThrough, part.summarisedThrough].forEach(needEarlier);
    }
    earlier.set(id, message);
  }
  need(earlier.size === messages.size, "order does not list every message.");
  for (const [index, { id, parentId }] of file.messages.entries())
    need(parentId === (file.messages[index - 1]?.id ?? null), `The message "${id}" does not follow the one before it.`);
  for (const { messageId, result } of calls.values()) {
    needEarlier(messageId);
    if (result) needContent(result.id);
  }
  return [...earlier.values()];
}
