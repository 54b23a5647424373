import { Brain } from "lucide-react";
import { memo, type ReactNode } from "react";
import type { Message, Part } from "../../../../shared/chat.ts";
import { useConversation } from "../../../state/conversation.ts";
import { Step } from "../../../ui/calls/step.tsx";
import { ErrorBoundary } from "../../../ui/error-boundary.tsx";
import { Markdown } from "../../../ui/markdown/markdown.tsx";
import { onDemand } from "../../../ui/on-demand.tsx";
import { TextInPortions } from "../../../ui/portions.tsx";
import { positioned } from "../../../ui/positioned.ts";
import { useBranching } from "../branches/actions.ts";
import { MessageActions } from "../branches/message-actions.tsx";
import { MessageEditor } from "../branches/message-editor.tsx";
import { useSearch } from "../search/store.ts";
import { AttachmentView } from "./attachment-view.tsx";
import { CallLine } from "./call-line.tsx";
import { CompactionNote } from "./compaction-note.tsx";
import { isOwnCall, OwnCallLine } from "./own-call-line.tsx";

const MatchView = onDemand(async () => (await import("../search/match-view.tsx")).MatchView);

function Reasoning({ text, isStreaming }: { text: string; isStreaming: boolean }): ReactNode {
  if (text === "") return null;
  return (
    <div className="step">
      <Step
        line={
          <>
            <Brain />
            {isStreaming ? "Thinking…" : "Reasoning"}
          </>
        }
      >
        <p className="muted wrap">{text}</p>
      </Step>
    </div>
  );
}

function ChatCall({ callId }: { callId: string }): ReactNode {
  const call = useConversation((state) => state.transcript?.calls[callId]);
  return call && (isOwnCall(call) ? <OwnCallLine call={call} /> : <CallLine call={call} />);
}

interface PartProps {
  part: Part;
  isFromUser: boolean;
  isStreaming: boolean;
}

const PartView = memo(function PartView({ part, isFromUser, isStreaming }: PartProps): ReactNode {
  switch (part.type) {
    case "text":
      if (part.text.trim() === "") return null;
      if (!isFromUser) return <Markdown text={part.text} isStreaming={isStreaming} />;
      return (
        <p className="bubble wrap" dir="auto">
          <TextInPortions text={part.text} />
        </p>
      );
    case "reasoning":
      return <Reasoning text={part.text} isStreaming={isStreaming} />;
    case "call":
      return <ChatCall callId={part.callId} />;
    case "attachment":
      return <AttachmentView attachment={part} />;
  }
});

export const MessageView = memo(function MessageView({ message }: { message: Message }): ReactNode {
  const { id, role, parts, status } = message;
  const isEditing = useBranching((state) => state.editingId === id);
  const match = useSearch((state) => (state.match?.messageId === id ? state.match : null));
  if (parts.length === 0) return null;
  if (role === "note") {
    return (
      <div className="message">
        <CompactionNote message={message} />
        <MessageActions message={message} />
      </div>
    );
  }
  const isFromUser = role === "user";
  return (
    <article className="message" data-role={role} aria-label={isFromUser ? "You" : "Assistant"}>
      <ErrorBoundary>
        {positioned(parts).map(
          ([position, part]) =>
            part &&
            !(isEditing && part.type === "text") && (
              <PartView
                key={position}
                part={part}
                isFromUser={isFromUser}
                isStreaming={status === "streaming" && position === parts.length - 1}
              />
            ),
        )}
        {match && <MatchView match={match} />}
        {isEditing ? (
          <MessageEditor message={message} />
        ) : (
          status !== "streaming" && <MessageActions message={message} />
        )}
      </ErrorBoundary>
    </article>
  );
});
