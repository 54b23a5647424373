import type { ReactNode } from "react";
import { useConversation, useNewChatModel } from "../../state/conversation.ts";
import { useSettings } from "../../state/settings.ts";
import { onDemand } from "../../ui/on-demand.tsx";
import { OtherBranchNotice } from "./branches/branch-notices.tsx";
import { ChatHeader } from "./chat-header.tsx";
import { Composer } from "./composer/composer.tsx";
import { Log } from "./messages/log.tsx";
import { useSearch } from "./search/store.ts";

const FindBar = onDemand(async () => (await import("./search/find-bar.tsx")).FindBar);

interface ChatViewProps {
  /** Takes the place of a new chat while there is no model. */
  firstRun: ReactNode;
  /** The approvals and questions above the composer. */
  waiting: ReactNode;
  /** Opens what the chat may do unasked. */
  grants: ReactNode;
}

export function ChatView({ firstRun, waiting, grants }: ChatViewProps): ReactNode {
  const chatId = useConversation((state) => state.chatId);
  const isFinding = useSearch((state) => state.findRequests > 0);
  const hasDefault = useSettings((state) => state.model !== null);
  const hasChoice = useNewChatModel((state) => state.model !== null);
  return (
    <>
      <ChatHeader>{grants}</ChatHeader>
      {chatId && isFinding && <FindBar chatId={chatId} />}
      {chatId === null && !hasDefault && !hasChoice ? firstRun : <Log key={chatId} />}
      <div className="dock column">
        <OtherBranchNotice />
        {waiting}
        <Composer />
      </div>
    </>
  );
}
