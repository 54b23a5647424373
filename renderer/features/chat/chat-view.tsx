import type { ReactNode } from "react";
import { useConversation } from "../../state/conversation.ts";
import { useReach } from "../../state/reach.ts";
import { useHasStarted } from "../../state/started.ts";
import { ChatIdContext } from "../../ui/chat-id.ts";
import { onDemand } from "../../ui/on-demand.tsx";
import { OtherBranchNotice } from "./branches/branch-notices.tsx";
import { ChatHeader } from "./chat-header.tsx";
import { Composer } from "./composer/composer.tsx";
import { Log } from "./messages/log.tsx";
import { GoneNotice, ProviderNotice } from "./project-notices.tsx";
import { useSearch } from "./search/store.ts";

const FindBar = onDemand(async () => (await import("./search/find-bar.tsx")).FindBar);

interface ChatViewProps {
  /** Stands under the heading. */
  banner: ReactNode;
  /** Takes the place of a new chat while there is no model. */
  firstRun: ReactNode;
  /** The approvals and questions above the composer. */
  waiting: ReactNode;
  /** Opens what the chat may do unasked. */
  grants: ReactNode;
}

export function ChatView({ banner, firstRun, waiting, grants }: ChatViewProps): ReactNode {
  const chatId = useConversation((state) => state.chatId);
  const isFinding = useSearch((state) => state.findRequests > 0);
  const chat = useConversation((state) => state.transcript?.chat) ?? null;
  const reach = useReach();
  const hasModel = (reach.chosenModel ?? reach.defaultModel) !== null;
  const hasStarted = useHasStarted();
  const content = chatId === null && !hasModel ? firstRun : <Log key={chatId} />;
  return (
    <>
      {hasStarted ? <ChatHeader>{grants}</ChatHeader> : <div className="view-header" />}
      {banner}
      {chatId && isFinding && <FindBar chatId={chatId} />}
      <ChatIdContext value={chatId}>{hasStarted ? content : <div className="log-frame" />}</ChatIdContext>
      <div className="dock column">
        <OtherBranchNotice />
        {hasStarted && waiting}
        {reach.gone ? <GoneNotice chat={chat} project={reach.gone} /> : <ProviderNotice reach={reach} />}
        {!(reach.gone && chat) && <Composer />}
      </div>
    </>
  );
}
