import { Settings2 } from "lucide-react";
import type { ReactNode } from "react";
import { request } from "../../bridge/request.ts";
import { useConversation, useNewChatModel } from "../../state/conversation.ts";
import { showView } from "../../state/navigation.ts";
import { useModelSources } from "../../state/settings.ts";
import { focusComposer } from "../../ui/focus.ts";
import { ModelMenu } from "../../ui/models/model-menu.tsx";
import { reportFailure } from "../../ui/toasts.tsx";
import { ChatMenu } from "./list/chat-menu.tsx";

export function ChatHeader({ children }: { children: ReactNode }): ReactNode {
  const chatId = useConversation((state) => state.chatId);
  const chat = useConversation((state) => state.transcript?.chat);
  const sources = useModelSources();
  const newChatModel = useNewChatModel((state) => state.model);

  function choose(model: string | null): void {
    if (chatId) request("chat.setModel", { chatId, model }).catch(reportFailure);
    else useNewChatModel.setState({ model });
    focusComposer();
  }

  return (
    <header className="view-header chat-header">
      <h1 className="truncate" dir="auto">
        {chatId ? (chat?.title ?? "Chat") : "New chat"}
      </h1>
      {chat && <ChatMenu chat={chat} label="Chat actions" />}
      {children}
      <ModelMenu
        label="Model for this chat"
        variant="quiet"
        chosen={chatId ? (chat?.model ?? null) : newChatModel}
        sources={sources}
        offersDefault
        onChoose={choose}
        footer={
          <button type="button" className="nav-item" onClick={() => showView("settings")}>
            <Settings2 />
            Manage providers
          </button>
        }
      />
    </header>
  );
}
