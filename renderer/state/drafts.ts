import { create } from "zustand";
import type { Resource } from "../../shared/catalogue.ts";
import { type AppContext, hasContent, type SavedDraft, type UnsentMessage } from "../../shared/drafts.ts";
import { resourceKey } from "./resources.ts";

export interface Draft extends SavedDraft {
  /** Files that are still being read. */
  reading: { name: string }[];
  isSending: boolean;
  error: string | null;
}

export const NO_MESSAGE: UnsentMessage = {
  text: "",
  inserted: "",
  prompt: null,
  attachments: [],
  files: [],
  fromViews: [],
};
export const EMPTY: Draft = {
  ...NO_MESSAGE,
  switchedOff: [],
  spendingCap: undefined,
  project: undefined,
  reading: [],
  isSending: false,
  error: null,
};

/** What is being written in each chat. The key null is the new chat. */
export const useDrafts = create<ReadonlyMap<string | null, Draft>>(() => new Map());

export function draftOf(chatId: string | null): Draft {
  return useDrafts.getState().get(chatId) ?? EMPTY;
}

export function useDraft(chatId: string | null): Draft {
  return useDrafts((drafts) => drafts.get(chatId) ?? EMPTY);
}

export function updateDraft(chatId: string | null, change: (draft: Draft) => Partial<Draft>): void {
  const draft = draftOf(chatId);
  useDrafts.setState((drafts) => new Map(drafts).set(chatId, { ...draft, ...change(draft) }), true);
}

export function beginWithSkill(chatId: string | null, name: string): void {
  updateDraft(chatId, ({ text }) => ({ text: text.startsWith(`/${name} `) ? text : `/${name} ${text}` }));
}

export function attachToDraft(chatId: string | null, resource: Resource): void {
  const isThere = draftOf(chatId).attachments.some((other) => resourceKey(other) === resourceKey(resource));
  if (!isThere) updateDraft(chatId, ({ attachments }) => ({ attachments: [...attachments, resource] }));
}

/** Appends a view's paragraph to what is being written. */
export function addToDraft(chatId: string | null, addition: string): void {
  const extended = (text = ""): string => (text.trim() === "" ? addition : `${text.trimEnd()}\n\n${addition}`);
  updateDraft(chatId, ({ text, inserted }) => ({ text: extended(text), inserted: extended(inserted) }));
}

/** Replaces whatever the same call's view said before. An empty text withdraws it. */
export function setAppContext(chatId: string | null, context: AppContext): void {
  updateDraft(chatId, ({ fromViews }) => {
    const others = fromViews.filter(({ callId }) => callId !== context.callId);
    return { fromViews: context.text === "" ? others : [...others, context] };
  });
}

export function messageIn({ text, inserted, prompt, attachments, files, fromViews }: UnsentMessage): UnsentMessage {
  return { text, inserted, prompt, attachments, files, fromViews };
}

/** Two messages as one. */
export function joined(first: UnsentMessage, second: UnsentMessage): UnsentMessage {
  const resources = new Map([...first.attachments, ...second.attachments].map((it) => [resourceKey(it), it]));
  const contexts = new Map([...first.fromViews, ...second.fromViews].map((it) => [it.callId, it]));
  return {
    text: [first.text, second.text].filter((text) => text.trim()).join("\n\n"),
    inserted: [first.inserted, second.inserted].filter(Boolean).join("\n\n"),
    prompt: first.prompt ?? second.prompt,
    attachments: [...resources.values()],
    files: [...first.files, ...second.files],
    fromViews: [...contexts.values()],
  };
}

export function canSend(draft: Draft): boolean {
  return hasContent(draft) && !draft.isSending && draft.reading.length === 0;
}
