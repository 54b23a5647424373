import type { ReactNode } from "react";
import { revealHidden } from "../../../../shared/hidden-characters.ts";
import { useChats } from "../../../state/chats.ts";
import { useInbox } from "../../../state/inbox.ts";
import type { Tone } from "../../../ui/callout.tsx";
import { timeOrDate } from "../../../ui/time.ts";

interface InboxRowProps {
  mark: ReactNode;
  tone: Tone;
  title: ReactNode;
  detail: string;
  chatId: string | null;
  /** Where it comes from when no chat is involved. */
  otherOrigin: string;
  since: number;
  onOpen(): void;
  children?: ReactNode;
}

export function InboxRow(props: InboxRowProps): ReactNode {
  const { mark, tone, title, detail, chatId, otherOrigin, since, onOpen, children } = props;
  const listedTitle = useChats(({ chats }) => chats?.find(({ id }) => id === chatId)?.title);
  const origin = useInbox(({ titles }) => (chatId ? (listedTitle ?? titles[chatId] ?? "Chat") : otherOrigin));
  return (
    <li className="row inbox-row">
      <button type="button" className="inbox-link" onClick={onOpen}>
        <span className="inbox-mark" data-tone={tone}>
          {mark}
        </span>
        <span className="inbox-text">
          <strong className="truncate">{title}</strong>
          {detail && <span className="muted truncate">{revealHidden(detail.slice(0, 300).toWellFormed())}</span>}
        </span>
        <span className="inbox-origin hint">
          <span className="truncate" dir="auto">
            {origin}
          </span>
          <span>{timeOrDate(since)}</span>
        </span>
      </button>
      {children}
    </li>
  );
}
