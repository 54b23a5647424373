import { create } from "zustand";
import { showAround, useConversation } from "./conversation.ts";
import { openChat } from "./navigation.ts";

/** The call that a link leads to, until the conversation has shown it. */
export const useLinkedCall = create<{ callId: string | null }>(() => ({ callId: null }));

/** Opens a chat at a call that its model made, on whichever page or branch that is. */
export function openChatAtCall(chatId: string, callId: string): void {
  openChat(chatId);
  useLinkedCall.setState({ callId });
  const messages = useConversation.getState().transcript?.messages ?? [];
  const isLoaded = messages.some(({ parts }) => parts.some((it) => it?.type === "call" && it.callId === callId));
  if (!isLoaded) showAround(callId);
}
