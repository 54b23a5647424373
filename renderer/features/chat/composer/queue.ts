import type { Chat } from "../../../../shared/chat.ts";
import type { UnsentMessage } from "../../../../shared/drafts.ts";
import { messageOf } from "../../../../shared/errors.ts";
import { onEvents } from "../../../bridge/events.ts";
import { changedElsewhere } from "../../../bridge/mirror.ts";
import { request } from "../../../bridge/request.ts";
import { canSend, type Draft, draftOf, messageIn, NO_MESSAGE, updateDraft, useDrafts } from "../../../state/drafts.ts";
import { resourceKey } from "../../../state/resources.ts";
import { saveDrafts } from "./saving.ts";
import { sendMessage } from "./send.ts";

function without({ queued }: Draft, message: UnsentMessage): Pick<Draft, "queued"> {
  return { queued: queued.filter((other) => other !== message) };
}

export function queueDraft(chatId: string): void {
  if (!canSend(draftOf(chatId))) return;
  updateDraft(chatId, (draft) => ({
    ...NO_MESSAGE,
    queued: [...draft.queued, messageIn(draft)],
    // Held messages stay held: queueing one more must not send them.
    isQueueLive: draft.isQueueLive || draft.queued.length === 0,
    error: null,
  }));
  saveDrafts();
}

export function withdrawQueued(chatId: string, message: UnsentMessage): void {
  updateDraft(chatId, (draft) => without(draft, message));
}

/** Moves it back into the composer, ahead of whatever is there. */
export function editQueued(chatId: string, message: UnsentMessage): void {
  updateDraft(chatId, (draft) => {
    if (message.prompt && draft.prompt) return { error: "A message takes one prompt. Remove this one first." };
    const resources = new Map([...message.attachments, ...draft.attachments].map((it) => [resourceKey(it), it]));
    const contexts = new Map([...message.fromViews, ...draft.fromViews].map((it) => [it.callId, it]));
    return {
      ...without(draft, message),
      text: [message.text, draft.text].filter((text) => text.trim()).join("\n\n"),
      prompt: message.prompt ?? draft.prompt,
      attachments: [...resources.values()],
      files: [...message.files, ...draft.files],
      fromViews: [...contexts.values()],
    };
  });
}

/** It stays in the queue until the core has stored it. */
export async function sendQueued(chatId: string, message: UnsentMessage): Promise<void> {
  if (draftOf(chatId).isSending) return;
  updateDraft(chatId, () => ({ isSending: true, isQueueLive: true, error: null }));
  try {
    await sendMessage(chatId, message);
    updateDraft(chatId, (draft) => ({ ...without(draft, message), isSending: false }));
    saveDrafts();
    // A quick turn may have ended before the reply came.
    checkTurn(chatId);
  } catch (error) {
    updateDraft(chatId, () => ({ isSending: false, isQueueLive: false, error: messageOf(error) }));
  }
}

function hasLiveQueue(chatId: string): boolean {
  const { queued, isQueueLive } = draftOf(chatId);
  return isQueueLive && queued.length > 0;
}

function advance({ id, status }: Chat): void {
  if (!hasLiveQueue(id) || status === "running" || status === "needs_approval") return;
  const [next] = draftOf(id).queued;
  if (status === "done" && next) sendQueued(id, next);
  else updateDraft(id, () => ({ isQueueLive: false }));
}

async function checkTurn(chatId: string): Promise<void> {
  if (!hasLiveQueue(chatId)) return;
  try {
    advance((await request("chat.page", { chatId })).chat);
  } catch (error) {
    updateDraft(chatId, () => ({ isQueueLive: false, error: messageOf(error) }));
  }
}

/** Moves every chat's queue on as its turns end, whichever chat is on screen and whichever process runs them. */
export function followQueues(): void {
  onEvents((events) => {
    // Only a chat's latest state counts.
    const chats = new Map(events.flatMap((event) => (event.type === "chat" ? [[event.chat.id, event.chat]] : [])));
    for (const chat of chats.values()) advance(chat);
    if (changedElsewhere(events)) for (const chatId of useDrafts.getState().keys()) if (chatId) checkTurn(chatId);
  });
}
