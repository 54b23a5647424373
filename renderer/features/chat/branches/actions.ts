import { create } from "zustand";
import type { Message } from "../../../../shared/chat.ts";
import { request } from "../../../bridge/request.ts";
import { showAround, showLatest } from "../../../state/conversation.ts";
import { focusComposer } from "../../../ui/focus.ts";

interface Branching {
  editingId: string | null;
  /** The switcher that was used is gone with its message, so this message's takes over the focus. */
  switchedToId: string | null;
}

export const useBranching = create<Branching>(() => ({ editingId: null, switchedToId: null }));

export function setEditing(editingId: string | null): void {
  useBranching.setState({ editingId });
  if (!editingId) focusComposer();
}

export async function sendEdit({ chatId, id }: Message, text: string): Promise<void> {
  await request("history.edit", { chatId, messageId: id, text });
  setEditing(null);
  showLatest();
}

export async function retry({ chatId, id }: Message): Promise<void> {
  await request("history.retry", { chatId, messageId: id });
  focusComposer();
  showLatest();
}

export async function switchTo(chatId: string, messageId: string): Promise<void> {
  await request("history.switch", { chatId, messageId });
  useBranching.setState({ switchedToId: messageId });
  showAround(messageId);
}
