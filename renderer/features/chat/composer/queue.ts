import { create } from "zustand";
import type { Queue, QueuedMessage } from "../../../../shared/drafts.ts";
import { messageOf } from "../../../../shared/errors.ts";
import { createMirror } from "../../../bridge/mirror.ts";
import { request } from "../../../bridge/request.ts";
import { canSend, draftOf, joined, messageIn, NO_MESSAGE, updateDraft } from "../../../state/drafts.ts";
import { saveDrafts } from "./saving.ts";

/** By chat. The core keeps them, and sends their messages. */
export const useQueues = create<ReadonlyMap<string, Queue>>(() => new Map());

export function followQueues(): Promise<void> {
  const adopt = (queues: Queue[]): void => {
    useQueues.setState((known) => new Map([...known, ...queues.map((queue) => [queue.chatId, queue] as const)]), true);
    for (const { chatId, error } of queues) if (error) updateDraft(chatId, () => ({ error }));
  };
  return createMirror({
    fetch: () => request("queue.list", {}),
    adopt: ({ queues }) => adopt(queues),
    apply(events) {
      const queues = events.flatMap((event) => (event.type === "queue" ? event.queue : []));
      if (queues.length > 0) adopt(queues);
    },
  }).load();
}

async function showingFailure(chatId: string, work: () => Promise<unknown>): Promise<void> {
  updateDraft(chatId, () => ({ error: null }));
  await work().catch((error) => updateDraft(chatId, () => ({ error: messageOf(error) })));
}

/** The composer empties at once, and gets the message back if the core refuses it. */
export async function queueDraft(chatId: string): Promise<void> {
  if (!canSend(draftOf(chatId))) return;
  const message = messageIn(draftOf(chatId));
  updateDraft(chatId, () => ({ ...NO_MESSAGE, error: null }));
  try {
    await request("queue.add", { chatId, message });
    saveDrafts();
  } catch (error) {
    updateDraft(chatId, (draft) => ({ ...joined(message, draft), error: messageOf(error) }));
  }
}

export function withdrawQueued(chatId: string, { id }: QueuedMessage): Promise<void> {
  return showingFailure(chatId, () => request("queue.remove", { chatId, messageId: id }));
}

export function editQueued(chatId: string, message: QueuedMessage): Promise<void> {
  return showingFailure(chatId, async () => {
    if (message.prompt && draftOf(chatId).prompt) throw new Error("A message takes one prompt. Remove this one first.");
    updateDraft(chatId, (draft) => joined(message, draft));
    // The core takes these in order, so the message and its files are never in neither place.
    await Promise.all([saveDrafts(), request("queue.remove", { chatId, messageId: message.id })]);
  });
}

export function sendQueued(chatId: string, { id }: QueuedMessage): Promise<void> {
  return showingFailure(chatId, () => request("queue.send", { chatId, messageId: id }));
}
