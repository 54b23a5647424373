import type { Chat } from "../../shared/chat.ts";
import { useConversation } from "./conversation.ts";
import { useNavigation } from "./navigation.ts";

/** Undefined in a new chat and in the other views. */
export function shownChat(): Chat | undefined {
  return useNavigation.getState().view === "chat" ? useConversation.getState().transcript?.chat : undefined;
}
