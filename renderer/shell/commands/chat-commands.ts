import { request } from "../../bridge/request.ts";
import { chooseFiles } from "../../features/chat/composer/files.ts";
import { shownChat, useNavigation } from "../../state/navigation.ts";
import { newChat } from "../../state/projects.ts";
import { MODEL_MENU_ID } from "../../ui/models/model-menu.tsx";
import type { Command } from "./command.ts";

function isInTurn(): boolean {
  return ["running", "needs_approval"].includes(shownChat()?.status ?? "");
}

export const chatCommands: Command[] = [
  { id: "chat.new", title: "New chat", menu: "File", shortcut: "Mod+N", run: () => newChat() },
  {
    id: "chat.attach",
    title: "Attach files…",
    menu: "File",
    shortcut: "Mod+U",
    when: () => useNavigation.getState().view === "chat",
    run: chooseFiles,
  },
  {
    id: "chat.stop",
    title: "Stop the turn",
    menu: "Chat",
    shortcut: "Mod+.",
    when: isInTurn,
    run: () => request("chat.stop", { chatId: shownChat()?.id ?? "" }),
  },
  {
    id: "chat.compact",
    title: "Compact the chat",
    menu: "Chat",
    when: () => shownChat() !== undefined && !isInTurn(),
    run: () => request("chat.compact", { chatId: shownChat()?.id ?? "" }),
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
