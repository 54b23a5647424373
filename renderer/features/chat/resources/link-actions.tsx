import "./resources.css";
import { Check, Paperclip } from "lucide-react";
import { type ReactNode, useState } from "react";
import { flushSync } from "react-dom";
import type { Resource } from "../../../../shared/catalogue.ts";
import { useConversation } from "../../../state/conversation.ts";
import { attachToDraft, useDraft } from "../../../state/drafts.ts";
import { resourceKey } from "../../../state/resources.ts";
import { Button } from "../../../ui/button.tsx";
import { focusComposer } from "../../../ui/focus.ts";
import { ResourceDialog } from "../pickers/lazy.ts";

/** Opens a resource that a result links to, or attaches it to the next message of the open chat. */
export function LinkActions({ resource }: { resource: Resource }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const chatId = useConversation((state) => state.chatId);
  const isAttached = useDraft(chatId).attachments.some((other) => resourceKey(other) === resourceKey(resource));

  function attach(): void {
    attachToDraft(chatId, resource);
    // Nothing behind a modal dialog can take the focus.
    flushSync(() => setOpen(false));
    focusComposer();
  }

  const attachButton = (
    <Button icon={isAttached ? Check : Paperclip} disabled={isAttached} onClick={attach}>
      {isAttached ? "Attached" : "Attach"}
    </Button>
  );
  return (
    <div className="row push link-actions">
      <Button onClick={() => setOpen(true)}>Open</Button>
      {attachButton}
      {isOpen && <ResourceDialog resource={resource} actions={attachButton} onClose={() => setOpen(false)} />}
    </div>
  );
}
