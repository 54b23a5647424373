import { CircleAlert, CirclePause, Hand, MessageCircleQuestionMark } from "lucide-react";
import { memo, type ReactNode } from "react";
import type { Chat, TurnStatus } from "../../shared/chat.ts";
import { openChat, useNavigation } from "../app/navigation.ts";
import { useConversation } from "../conversation/store.ts";
import { useHasQuestion } from "../inbox/store.ts";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Loading, StatusMark } from "../ui/states.tsx";
import { loadMoreChats, reloadChats, useChats } from "./store.ts";

const MARKS: Partial<Record<TurnStatus, ReactNode>> = {
  running: <StatusMark tone="neutral" label="Running" />,
  needs_approval: <StatusMark tone="accent" icon={Hand} label="Waiting for approval" />,
  step_limit: <StatusMark tone="warning" icon={CirclePause} label="Paused at the step limit" />,
  failed: <StatusMark tone="danger" icon={CircleAlert} label="Failed" />,
};

const QUESTION_MARK = <StatusMark tone="accent" icon={MessageCircleQuestionMark} label="Waiting for your answer" />;

const ChatRow = memo(function ChatRow({ chat, isOpen }: { chat: Chat; isOpen: boolean }): ReactNode {
  const hasQuestion = useHasQuestion(chat.id);
  return (
    <li>
      <button type="button" className="nav-item" aria-current={isOpen} onClick={() => openChat(chat.id)}>
        <span className="sidebar-label truncate" title={chat.title} dir="auto">
          {chat.title}
        </span>
        {hasQuestion ? QUESTION_MARK : MARKS[chat.status]}
      </button>
    </li>
  );
});

export function ChatList(): ReactNode {
  const { chats, hasMore, error } = useChats();
  const chatId = useConversation((state) => state.chatId);
  const isChatShown = useNavigation((state) => state.view === "chat");
  return (
    <div className="chat-list">
      <p className="section-title">Chats</p>
      {error && (
        <Callout tone="danger" role="alert" actions={<Button onClick={reloadChats}>Try again</Button>}>
          {error}
        </Callout>
      )}
      {!chats && !error && <Loading />}
      {chats?.length === 0 && <p className="hint">Your chats will appear here.</p>}
      <ul className="plain-list" aria-label="Chats">
        {chats?.map((chat) => (
          <ChatRow key={chat.id} chat={chat} isOpen={isChatShown && chat.id === chatId} />
        ))}
      </ul>
      {hasMore && (
        <Button variant="quiet" onClick={loadMoreChats}>
          Show older chats
        </Button>
      )}
    </div>
  );
}
