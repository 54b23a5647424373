import { create } from "zustand";
import { type Chat, UNDO_MS } from "../../../../shared/chat.ts";
import { request } from "../../../bridge/request.ts";
import { openChat, shownChat } from "../../../state/navigation.ts";
import { stayInProject } from "../../../state/projects.ts";
import { focusComposer } from "../../../ui/focus.ts";

interface ChatActions {
  renaming: Chat | null;
  /** Those whose deletion can still be undone, the latest last. */
  deleted: Chat[];
}

export const useChatActions = create<ChatActions>(() => ({ renaming: null, deleted: [] }));

function endUndo(chat: Chat): void {
  useChatActions.setState(({ deleted }) => ({ deleted: deleted.filter((other) => other !== chat) }));
}

export function setRenaming(renaming: Chat | null): void {
  useChatActions.setState({ renaming });
}

export function togglePin({ id, isPinned }: Chat): Promise<unknown> {
  return request("history.pin", { chatId: id, isPinned: !isPinned });
}

export async function deleteChat(chat: Chat): Promise<void> {
  // The new chat that takes its place is in the same project.
  if (shownChat()?.id === chat.id) stayInProject();
  await request("history.delete", { chatId: chat.id });
  useChatActions.setState(({ deleted }) => ({ deleted: [...deleted, chat] }));
  setTimeout(() => endUndo(chat), UNDO_MS);
  focusComposer();
}

export async function undoDelete(chat: Chat): Promise<void> {
  endUndo(chat);
  await request("history.restore", { chatId: chat.id });
  openChat(chat.id);
}

export function exportChat({ id }: Chat, format: "markdown" | "json"): Promise<unknown> {
  return request("history.export", { chatId: id, format });
}

export async function importChat(): Promise<void> {
  const chatId = await request("history.import", {});
  if (chatId) openChat(chatId);
}
