import { ArrowUp, CirclePause, Clock, Pencil, X } from "lucide-react";
import type { ReactNode } from "react";
import type { TurnStatus } from "../../../../shared/chat.ts";
import type { QueuedMessage, UnsentMessage } from "../../../../shared/drafts.ts";
import { revealHidden } from "../../../../shared/hidden-characters.ts";
import { IconButton } from "../../../ui/button.tsx";
import { focusComposer } from "../../../ui/focus.ts";
import { editQueued, sendQueued, useQueues, withdrawQueued } from "./queue.ts";

const SHOWN_LENGTH = 400;

function namesIn({ prompt, attachments, files, fromViews }: UnsentMessage): string {
  const names = [...attachments, ...files].map(({ name }) => name);
  return revealHidden(
    [...(prompt ? [`/${prompt.name}`] : []), ...names, ...fromViews.map((it) => it.label)].join(", "),
  );
}

export function QueuedMessages({ chatId, status }: { chatId: string; status?: TurnStatus }): ReactNode {
  const queue = useQueues((queues) => queues.get(chatId));
  if (!queue?.messages.length) return null;
  const { messages, isLive, isSending } = queue;
  const act = (action: (chatId: string, message: QueuedMessage) => void, message: QueuedMessage) => () => {
    action(chatId, message);
    focusComposer();
  };
  return (
    <ul className="plain-list queued-messages" aria-label="Queued messages">
      {messages.map((message) => (
        <li key={message.id} className="row" data-tone={isLive ? "neutral" : "warning"}>
          <span
            className="row toned"
            role="status"
            title={isLive ? "It is sent when the turn is done" : "The turn did not finish, so this waits for you"}
          >
            {isLive ? <Clock /> : <CirclePause />}
            {isLive ? "Queued" : "Not sent"}
          </span>
          <span className="truncate" dir="auto">
            {message.text.slice(0, SHOWN_LENGTH)}
          </span>
          <span className="hint truncate push">{namesIn(message)}</span>
          {!isLive && status !== "running" && (
            <IconButton icon={ArrowUp} label="Send now" disabled={isSending} onClick={act(sendQueued, message)} />
          )}
          <IconButton
            icon={Pencil}
            label="Edit queued message"
            disabled={isSending}
            onClick={act(editQueued, message)}
          />
          <IconButton icon={X} label="Withdraw" disabled={isSending} onClick={act(withdrawQueued, message)} />
        </li>
      ))}
    </ul>
  );
}
