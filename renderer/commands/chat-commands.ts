import { openChat } from "../app/navigation.ts";
import { request } from "../bridge/request.ts";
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
];
