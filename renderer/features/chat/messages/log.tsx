import { ArrowDown } from "lucide-react";
import type { ReactNode } from "react";
import { showLatest, useConversation } from "../../../state/conversation.ts";
import { IconButton } from "../../../ui/button.tsx";
import { onDemand, useHasPainted } from "../../../ui/on-demand.tsx";
import { Welcome } from "../welcome.tsx";
import { useFollow } from "./use-follow.ts";

const Messages = onDemand(async () => (await import("./messages.tsx")).Messages);

export function Log(): ReactNode {
  const isNew = useConversation((state) => state.chatId === null);
  const hasPainted = useHasPainted();
  const isRunning = useConversation((state) => state.transcript?.chat.status === "running");
  const firstId = useConversation((state) => state.transcript?.messages[0]?.id);
  const returnsToEnd = useConversation((state) => state.returnsToEnd);
  const hasLater = useConversation((state) => state.transcript?.hasLater);
  const { viewportRef, isAway, follow } = useFollow(firstId, returnsToEnd);
  return (
    <div className="log-frame">
      <div
        ref={viewportRef}
        className="log"
        role="log"
        aria-label="Conversation"
        aria-live="off"
        aria-busy={isRunning}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable from the keyboard
        tabIndex={0}
      >
        <div className="log-content column">{isNew ? <Welcome /> : hasPainted && <Messages />}</div>
      </div>
      {(isAway || hasLater) && (
        <IconButton
          className="jump-to-latest"
          variant="plain"
          icon={ArrowDown}
          label="Jump to latest"
          onClick={hasLater ? showLatest : follow}
        />
      )}
    </div>
  );
}
