import { create } from "zustand";
import type { Switch } from "../../shared/chat.ts";
import { messageOf } from "../../shared/errors.ts";
import type { PromptMessage, Resource } from "../../shared/library.ts";
import { request } from "../bridge/request.ts";
import { showConversation, useConversation } from "../conversation/store.ts";
import { modelToSend } from "../models/new-chat-model.ts";
import { resourceKey } from "../resources/choices.ts";
import { reportFailure } from "../ui/toasts.tsx";

/** What a call's view wants the model to know. */
export interface ViewContext {
  callId: string;
  label: string;
  text: string;
}

export type DraftedResource = Resource & { isPinned?: boolean };

/** A prompt as it was previewed. The core holds the same messages under `id`. */
export interface DraftedPrompt {
  id: string;
  server: string;
  name: string;
  messages: PromptMessage[];
}

export interface Draft {
  text: string;
  prompt: DraftedPrompt | null;
  attachments: DraftedResource[];
  fromViews: ViewContext[];
  /** For the new chat only. A stored chat has its own. */
  switchedOff: Switch[];
  /** Likewise. */
  spendingCap?: number;
  isSending: boolean;
  error: string | null;
}

const EMPTY: Draft = {
  text: "",
  prompt: null,
  attachments: [],
  fromViews: [],
  switchedOff: [],
  isSending: false,
  error: null,
};

/** What is being written in each chat. The key null is the new chat. */
const useDrafts = create<ReadonlyMap<string | null, Draft>>(() => new Map());

function draftOf(chatId: string | null): Draft {
  return useDrafts.getState().get(chatId) ?? EMPTY;
}

export function useDraft(chatId: string | null): Draft {
  return useDrafts((drafts) => drafts.get(chatId) ?? EMPTY);
}

export function updateDraft(chatId: string | null, change: (draft: Draft) => Partial<Draft>): void {
  const draft = draftOf(chatId);
  useDrafts.setState((drafts) => new Map(drafts).set(chatId, { ...draft, ...change(draft) }), true);
}

export function attachToDraft(chatId: string | null, resource: Resource): void {
  const isThere = draftOf(chatId).attachments.some((other) => resourceKey(other) === resourceKey(resource));
  if (!isThere) updateDraft(chatId, ({ attachments }) => ({ attachments: [...attachments, resource] }));
}

/** Appends a paragraph to what is being written. */
export function addToDraft(chatId: string | null, addition: string): void {
  updateDraft(chatId, ({ text }) => ({ text: text.trim() === "" ? addition : `${text.trimEnd()}\n\n${addition}` }));
}

/** Replaces whatever the same call's view said before. An empty text withdraws it. */
export function setViewContext(chatId: string | null, context: ViewContext): void {
  updateDraft(chatId, ({ fromViews }) => {
    const others = fromViews.filter(({ callId }) => callId !== context.callId);
    return { fromViews: context.text === "" ? others : [...others, context] };
  });
}

export function canSend({ text, prompt, attachments, isSending }: Draft): boolean {
  return !isSending && (text.trim() !== "" || prompt !== null || attachments.length > 0);
}

/** The draft stays until the core has stored the message, so a failure loses nothing. */
export async function sendDraft(chatId: string | null): Promise<void> {
  const sent = draftOf(chatId);
  if (!canSend(sent)) return;
  updateDraft(chatId, () => ({ isSending: true, error: null }));
  try {
    const attachments = sent.attachments.map(({ server, uri, isPinned }) => ({ server, uri, isPinned }));
    const switchedOff = chatId ? undefined : sent.switchedOff;
    const chat = await request("chat.send", {
      chatId,
      text: sent.text,
      attachments,
      promptId: sent.prompt?.id,
      fromViews: sent.fromViews.map(({ callId, text }) => ({ callId, text })),
      switchedOff,
      spendingCap: sent.spendingCap,
      model: modelToSend(chatId),
    });

    // Whatever was added while the message was on its way starts the next one.
    const current = draftOf(chatId);
    updateDraft(chatId, () => ({ ...EMPTY, spendingCap: undefined }));
    updateDraft(chat.id, () => ({
      text: current.text.startsWith(sent.text) ? current.text.slice(sent.text.length) : current.text,
      prompt: current.prompt === sent.prompt ? null : current.prompt,
      attachments: current.attachments.filter((resource) => !sent.attachments.includes(resource)),
      fromViews: current.fromViews.filter((context) => !sent.fromViews.includes(context)),
    }));
    if (chatId === null && useConversation.getState().chatId === null) {
      showConversation(chat.id);
      request("chat.remember", { chatId: chat.id }).catch(reportFailure);
    }
  } catch (error) {
    updateDraft(chatId, () => ({ isSending: false, error: messageOf(error) }));
  }
}
