import { ArrowDown } from "lucide-react";
import type { ReactNode } from "react";
import { WayBack } from "../branches/branch-notices.tsx";
import { useAction } from "../bridge/use-action.ts";
import { ImportedPins } from "../chats/imported-pins.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import { InlineError } from "../ui/callout.tsx";
import { Crash } from "../ui/error-boundary.tsx";
import { Loading } from "../ui/states.tsx";
import { MessageView } from "./message-view.tsx";
import { loadEarlierMessages, loadLaterMessages, reloadConversation, showLatest, useConversation } from "./store.ts";
import { TurnState } from "./turn-state.tsx";
import { useFollow } from "./use-follow.ts";
import { Welcome } from "./welcome.tsx";

function MoreMessages({ label, load }: { label: string; load(): Promise<void> }): ReactNode {
  const { isBusy, error, run } = useAction();
  return (
    <div className="stack earlier-messages">
      <Button variant="quiet" onClick={() => run(load)}>
        {isBusy ? "Loading…" : label}
      </Button>
      <InlineError error={error} />
    </div>
  );
}

function Messages(): ReactNode {
  const { chatId, transcript, error } = useConversation();
  if (chatId === null) return <Welcome />;
  if (error) return <Crash title="This chat could not be loaded" message={error} onRetry={reloadConversation} />;
  if (!transcript) return <Loading />;
  const last = transcript.messages.at(-1);
  const isWriting = last?.status === "streaming" && last.parts.length > 0;
  return (
    <>
      {transcript.hasEarlier && <MoreMessages label="Show earlier messages" load={loadEarlierMessages} />}
      {transcript.messages.map((message) => (
        <MessageView key={message.id} message={message} />
      ))}
      {transcript.hasLater && <MoreMessages label="Show later messages" load={loadLaterMessages} />}
      {!transcript.hasLater && !transcript.isOtherBranch && (
        <>
          <ImportedPins chat={transcript.chat} />
          <TurnState chat={transcript.chat} isWriting={isWriting} />
          <WayBack transcript={transcript} />
        </>
      )}
    </>
  );
}

export function Log(): ReactNode {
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
        <div className="log-content column">
          <Messages />
        </div>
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
