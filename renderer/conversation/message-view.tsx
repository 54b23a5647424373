import { Brain, ChevronRight } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import type { Message, Part } from "../../shared/chat.ts";
import { CallLine } from "../calls/call-line.tsx";
import { AttachmentView } from "../content/attachment-view.tsx";
import { CompactionNote } from "../context/compaction-note.tsx";
import { isOwnCall, OwnCallLine } from "../context/own-call-line.tsx";
import { Markdown } from "../markdown/markdown.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { ErrorBoundary } from "../ui/error-boundary.tsx";
import { TextInPortions } from "../ui/portions.tsx";
import { positioned } from "../ui/positioned.ts";
import { useConversation } from "./store.ts";
import { UsageNote } from "./usage-note.tsx";

function Reasoning({ text, isStreaming }: { text: string; isStreaming: boolean }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  if (text === "") return null;
  return (
    <div className="step">
      <button type="button" className="step-line" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <Brain />
        {isStreaming ? "Thinking…" : "Reasoning"}
        <ChevronRight className="chevron" />
      </button>
      {isOpen && <p className="step-body muted wrap">{text}</p>}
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

function AnswerFooter({ message }: { message: Message }): ReactNode {
  const { parts, status } = message;
  const text = parts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n\n");
  if (text === "" || parts.some(({ type }) => type === "call")) return null;
  return (
    <div className="row answer-footer">
      {status === "incomplete" && <span className="hint">This answer was cut short.</span>}
      <UsageNote message={message} />
      <CopyButton text={text} label="Copy answer" />
    </div>
  );
}

export const MessageView = memo(function MessageView({ message }: { message: Message }): ReactNode {
  const { role, parts, status } = message;
  if (parts.length === 0) return null;
  if (role === "note") return <CompactionNote message={message} />;
  const isFromUser = role === "user";
  return (
    <article className="message" data-role={role} aria-label={isFromUser ? "You" : "Assistant"}>
      <ErrorBoundary>
        {positioned(parts).map(
          ([position, part]) =>
            part && (
              <PartView
                key={position}
                part={part}
                isFromUser={isFromUser}
                isStreaming={status === "streaming" && position === parts.length - 1}
              />
            ),
        )}
        {!isFromUser && status !== "streaming" && <AnswerFooter message={message} />}
      </ErrorBoundary>
    </article>
  );
});
