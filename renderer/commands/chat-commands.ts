import { openChat, useNavigation } from "../app/navigation.ts";
import { request } from "../bridge/request.ts";
import { MODEL_MENU_ID } from "../models/model-menu.tsx";
import type { Command } from "./command.ts";
import { shownChat } from "./shown-chat.ts";

export const chatCommands: Command[] = [
  { id: "chat.new", title: "New chat", menu: "File", shortcut: "Mod+N", run: () => openChat(null) },
  {
    id: "chat.stop",
    title: "Stop the turn",
    menu: "Chat",
    shortcut: "Mod+.",
    when: () => ["running", "needs_approval"].includes(shownChat()?.status ?? ""),
    run: () => request("chat.stop", { chatId: shownChat()?.id ?? "" }),
  },
  {
    id: "chat.model",
    title: "Choose the model…",
    menu: "Chat",
    shortcut: "Mod+Shift+M",
    when: () => useNavigation.getState().view === "chat",
    // The menu is placed by the button that opened it.
    run: () => document.querySelector<HTMLElement>(`.chat-header [popovertarget="${MODEL_MENU_ID}"]`)?.click(),
  },
];
