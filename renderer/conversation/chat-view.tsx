import "./conversation.css";
import type { ReactNode } from "react";
import { showView } from "../app/navigation.ts";
import { ApprovalDock } from "../approval/approval-dock.tsx";
import { Composer } from "../composer/composer.tsx";
import { useSettings } from "../settings/store.ts";
import { Button } from "../ui/button.tsx";
import { Log } from "./log.tsx";
import { useConversation } from "./store.ts";

function ChatHeader(): ReactNode {
  const title = useConversation(({ chatId, transcript }) => (chatId ? (transcript?.chat.title ?? "Chat") : "New chat"));
  const chatModel = useConversation((state) => state.transcript?.chat.model);
  const defaultModel = useSettings((state) => state.model);
  return (
    <header className="view-header">
      <h1 className="truncate" dir="auto">
        {title}
      </h1>
      <Button variant="quiet" className="push chat-model" title="Model settings" onClick={() => showView("settings")}>
        <span className="truncate">{chatModel ?? defaultModel ?? "No model"}</span>
      </Button>
    </header>
  );
}

export function ChatView(): ReactNode {
  const chatId = useConversation((state) => state.chatId);
  return (
    <>
      <ChatHeader />
      <Log key={chatId} />
      <div className="dock column">
        <ApprovalDock />
        <Composer />
      </div>
    </>
  );
}
