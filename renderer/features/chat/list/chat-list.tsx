import { CircleAlert, CirclePause, Hand, Import, MessageCircleQuestionMark, Pin } from "lucide-react";
import { type MouseEvent, memo, type ReactNode } from "react";
import type { Chat, TurnStatus } from "../../../../shared/chat.ts";
import { loadMoreChats, reloadChats, useChats } from "../../../state/chats.ts";
import { useConversation } from "../../../state/conversation.ts";
import { useHasQuestion } from "../../../state/inbox.ts";
import { openChat, useNavigation } from "../../../state/navigation.ts";
import { Button, IconButton } from "../../../ui/button.tsx";
import { Callout } from "../../../ui/callout.tsx";
import { useHasPainted } from "../../../ui/on-demand.tsx";
import { Loading, StatusMark } from "../../../ui/states.tsx";
import { reportFailure } from "../../../ui/toasts.tsx";
import { importChat } from "./actions.ts";
import { ChatMenu } from "./chat-menu.tsx";

const MARKS: Partial<Record<TurnStatus, ReactNode>> = {
  running: <StatusMark tone="neutral" label="Running" />,
  needs_approval: <StatusMark tone="accent" icon={Hand} label="Waiting for approval" />,
  step_limit: <StatusMark tone="warning" icon={CirclePause} label="Paused at the step limit" />,
  failed: <StatusMark tone="danger" icon={CircleAlert} label="Failed" />,
};

const QUESTION_MARK = <StatusMark tone="accent" icon={MessageCircleQuestionMark} label="Waiting for your answer" />;

function openMenu(event: MouseEvent<HTMLElement>): void {
  event.preventDefault();
  const open = (): void => row.querySelector<HTMLElement>(".chat-menu-button")?.click();
  const row = event.currentTarget;
  // Some systems send this event while the button is still down, and its release would dismiss the menu.
  if (event.buttons) window.addEventListener("pointerup", () => setTimeout(open), { once: true });
  else open();
}

const ChatRow = memo(function ChatRow({ chat, isOpen }: { chat: Chat; isOpen: boolean }): ReactNode {
  const hasQuestion = useHasQuestion(chat.id);
  return (
    <li className="chat-row" onContextMenu={openMenu}>
      <button type="button" className="nav-item" aria-current={isOpen} onClick={() => openChat(chat.id)}>
        {chat.isPinned && <Pin className="pin-mark" role="img" aria-label="Pinned" aria-hidden={false} />}
        <span className="sidebar-label truncate" title={chat.title} dir="auto">
          {chat.title}
        </span>
        {hasQuestion ? QUESTION_MARK : MARKS[chat.status]}
      </button>
      <ChatMenu chat={chat} label={`Actions for ${chat.title}`} />
    </li>
  );
});

export function ChatList(): ReactNode {
  const { chats: loaded, hasMore, error } = useChats();
  const chats = useHasPainted() ? loaded : null;
  const chatId = useConversation((state) => state.chatId);
  const isChatShown = useNavigation((state) => state.view === "chat");
  return (
    <div className="chat-list">
      <div className="row chat-list-heading">
        <p className="section-title">Chats</p>
        <IconButton icon={Import} label="Import a chat" onClick={() => importChat().catch(reportFailure)} />
      </div>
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
      {chats && hasMore && (
        <Button variant="quiet" onClick={loadMoreChats}>
          Show older chats
        </Button>
      )}
    </div>
  );
}
