import type { Chat } from "../../shared/chat.ts";
import { useNavigation } from "../app/navigation.ts";
import { useConversation } from "../conversation/store.ts";

/** Undefined in a new chat and in the other views. */
export function shownChat(): Chat | undefined {
  return useNavigation.getState().view === "chat" ? useConversation.getState().transcript?.chat : undefined;
}
