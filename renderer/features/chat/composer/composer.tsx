import { ArrowUp, ListEnd, Square } from "lucide-react";
import { type ChangeEvent, type KeyboardEvent, type ReactNode, useEffect, useLayoutEffect, useState } from "react";
import { request } from "../../../bridge/request.ts";
import { useConversation } from "../../../state/conversation.ts";
import { canSend, updateDraft, useDraft } from "../../../state/drafts.ts";
import { type Reach, useReach } from "../../../state/reach.ts";
import { useHasStarted } from "../../../state/started.ts";
import { Button, IconButton } from "../../../ui/button.tsx";
import { InlineError } from "../../../ui/callout.tsx";
import { COMPOSER_ID, focusComposer } from "../../../ui/focus.ts";
import { isComposing } from "../../../ui/keyboard.ts";
import { reportFailure } from "../../../ui/toasts.tsx";
import { ContextMeter } from "../context/meter.tsx";
import { FillInDialog, PickerButton, PickerPanel } from "../pickers/pickers.tsx";
import { usePickers } from "../pickers/use-pickers.ts";
import { AttachFiles } from "./attach-files.tsx";
import { DraftChips } from "./draft-chips.tsx";
import { handlePaste } from "./files.ts";
import { PinChips } from "./pin-chips.tsx";
import { queueDraft } from "./queue.ts";
import { QueuedMessages } from "./queued-messages.tsx";
import { sendDraft } from "./send.ts";
import { ToolsButton } from "./tools-button.tsx";

/** What a message may soon need: its model, and the list of its folder's files. */
function preload({ project, chosenModel, defaultModel }: Reach): void {
  request("models.preload", { model: chosenModel ?? defaultModel }).catch(reportFailure);
  if (project?.folder) request("projects.findFiles", { project: project.name, query: "" }).catch(reportFailure);
}

export function Composer(): ReactNode {
  const chatId = useConversation((state) => state.chatId);
  const status = useConversation((state) => state.transcript?.chat.status);
  const draft = useDraft(chatId);
  // Until then a saved draft may yet be added to what is typed, and nobody has seen it.
  const hasStarted = useHasStarted();
  const reach = useReach();
  const pickers = usePickers(chatId, reach);
  const [isEnterHeld, setEnterHeld] = useState(false);
  const isListing = pickers.opening !== null && pickers.current.isPending;
  const isRunning = status === "running";
  const isWaiting = status === "needs_approval";

  useLayoutEffect(() => {
    focusComposer();
    // The benchmark of launches reads this.
    performance.mark("composer-ready");
  }, []);

  // An Enter that came before a picker's list sends the message only if there turns out to be nothing to pick.
  useEffect(() => {
    if (!isEnterHeld || isListing) return;
    setEnterHeld(false);
    if (pickers.opening && pickers.current.matches.length === 0) send();
  });

  function handleChange(event: ChangeEvent<HTMLTextAreaElement>): void {
    if (!draft.text) preload(reach);
    updateDraft(chatId, () => ({ text: event.target.value, error: null }));
    setEnterHeld(false);
    pickers.handleChange(event);
  }

  function send(): void {
    pickers.close();
    if (isRunning && chatId) queueDraft(chatId);
    else sendDraft(chatId);
  }

  function handleKey(event: KeyboardEvent): void {
    if (isComposing(event) || pickers.current.handleKey(event)) return;
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    // The Enter that picked a resource may still be held.
    if (event.repeat || !hasStarted) return;
    if (isListing) setEnterHeld(true);
    else send();
  }

  function stop(): void {
    if (chatId) request("chat.stop", { chatId }).catch(reportFailure);
    focusComposer();
  }

  function hint(): string {
    if (draft.isSending) return "Sending…";
    if (draft.reading.length > 0) return "You can send when the files are read";
    if (!canSend(draft)) return isWaiting ? "Shift+Tab to review from the keyboard" : "";
    if (isRunning) return "Enter queues this until the turn is done";
    return isWaiting ? "Sending cancels the waiting calls" : "";
  }

  return (
    <div className="composer-frame stack">
      <InlineError error={draft.error} />
      <FillInDialog chatId={chatId} pickers={pickers} isRunning={isRunning} />
      {chatId && <QueuedMessages chatId={chatId} status={status} />}
      <div className="composer">
        <PickerPanel pickers={pickers} />
        {chatId && <PinChips chatId={chatId} />}
        <DraftChips chatId={chatId} />
        <textarea
          id={COMPOSER_ID}
          aria-label="Message"
          placeholder={
            isWaiting
              ? "Or tell the model what to do instead"
              : `Write a message, @ for a ${reach.project?.folder ? "file or " : ""}resource, / for a prompt or skill`
          }
          rows={1}
          dir="auto"
          value={draft.text}
          onChange={handleChange}
          onKeyDown={handleKey}
          onPaste={(event) => handlePaste(chatId, event)}
          {...pickers.textareaProps}
        />
        <div className="row composer-bar">
          <AttachFiles chatId={chatId} />
          <PickerButton kind="resource" pickers={pickers} />
          <PickerButton kind="prompt" pickers={pickers} />
          <ToolsButton key={chatId} chatId={chatId} />
          <span className="hint truncate push">{hint()}</span>
          <ContextMeter chatId={chatId} />
          {(isRunning || isWaiting) && (
            <Button className="stop-button" icon={Square} onClick={(event) => event.detail < 2 && stop()}>
              Stop
            </Button>
          )}
          {isRunning && canSend(draft) && <IconButton variant="primary" icon={ListEnd} label="Queue" onClick={send} />}
          {!isRunning && (
            <IconButton
              variant="primary"
              icon={ArrowUp}
              label="Send"
              disabled={!hasStarted || !canSend(draft)}
              onClick={send}
            />
          )}
        </div>
      </div>
    </div>
  );
}
