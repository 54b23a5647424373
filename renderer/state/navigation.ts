import { create } from "zustand";
import { request } from "../bridge/request.ts";
import { focusComposer } from "../ui/focus.ts";
import { reportFailure } from "../ui/toasts.tsx";
import { showConversation } from "./conversation.ts";

export type View = "chat" | "inbox" | "servers" | "rules" | "audit" | "settings";

export const VIEW_TITLES: Record<Exclude<View, "chat">, string> = {
  inbox: "Inbox",
  servers: "Servers",
  rules: "Rules",
  audit: "Audit",
  settings: "Settings",
};

export const useNavigation = create<{ view: View }>(() => ({ view: "chat" }));

export function showView(view: View): void {
  useNavigation.setState({ view });
}

/** Null opens an empty chat, which exists only once a message is sent. */
export function openChat(chatId: string | null): void {
  showConversation(chatId);
  showView("chat");
  focusComposer();
  if (chatId) request("chat.remember", { chatId }).catch(reportFailure);
}
