import { AppWindow, ChevronRight, FileText, type LucideIcon, Paperclip, Pin } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Attachment } from "../../shared/chat.ts";
import { revealHidden } from "../../shared/hidden-characters.ts";
import { HiddenBadge, HiddenNotice } from "../changes/hidden-flags.tsx";
import { PromptMessageFrame } from "../prompts/message-frame.tsx";
import { StoredContent } from "./stored-content.tsx";

const CHIPS: Record<Exclude<Attachment["kind"], "prompt">, { icon: LucideIcon; origin: string }> = {
  resource: { icon: FileText, origin: "" },
  pinned: { icon: Pin, origin: "Pinned · " },
  file: { icon: Paperclip, origin: "File" },
  view: { icon: AppWindow, origin: "From a view · " },
};

/** What went with a message, as it was stored. A prompt's words are the message itself, so they start in view. */
export function AttachmentView({ attachment }: { attachment: Attachment }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const { kind, role = "user", server, uri, name, content } = attachment;
  const stored = (
    <div className="stack">
      {content.hasHidden && <HiddenNotice />}
      <StoredContent reference={content} server={server} name={kind === "prompt" ? undefined : name} />
    </div>
  );
  if (kind === "prompt") {
    return (
      <div className="attached-content">
        <PromptMessageFrame speaker={role} origin={revealHidden(`/${uri} · ${server}`)}>
          {stored}
        </PromptMessageFrame>
      </div>
    );
  }
  const { icon: Icon, origin } = CHIPS[kind];
  return (
    <>
      <button type="button" className="chip" title={uri} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <Icon />
        <span className="truncate">{revealHidden(name)}</span>
        <span className="muted truncate">{kind === "file" ? origin : origin + server}</span>
        {content.hasHidden && <HiddenBadge />}
        <ChevronRight className="chevron" />
      </button>
      {isOpen && <div className="attached-content">{stored}</div>}
    </>
  );
}
