import "./composer.css";
import { ArrowUp, AtSign, FileText, Square, X } from "lucide-react";
import { type ChangeEvent, type KeyboardEvent, type ReactNode, useLayoutEffect, useState } from "react";
import type { Resource } from "../../shared/library.ts";
import { request } from "../bridge/request.ts";
import { useConversation } from "../conversation/store.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { InlineError } from "../ui/callout.tsx";
import { isComposing } from "../ui/keyboard.ts";
import { reportFailure } from "../ui/toasts.tsx";
import { canSend, sendDraft, updateDraft, useDraft } from "./drafts.ts";
import { COMPOSER_ID, focusComposer } from "./focus.ts";
import { ResourcePicker } from "./resource-picker.tsx";
import { type Mention, mentionAt, resourceKey } from "./resource-search.ts";
import { ToolsButton } from "./tools-button.tsx";
import { usePicker } from "./use-picker.ts";

function Attachments({ chatId, attachments }: { chatId: string | null; attachments: Resource[] }): ReactNode {
  function remove(resource: Resource): void {
    updateDraft(chatId, () => ({ attachments: attachments.filter((other) => other !== resource) }));
    focusComposer();
  }
  return (
    <ul className="plain-list row composer-attachments" aria-label="Attachments">
      {attachments.map((resource) => (
        <li key={resourceKey(resource)} className="chip" title={resource.uri}>
          <FileText />
          <span className="truncate">{resource.name}</span>
          <span className="muted">{resource.server}</span>
          <IconButton icon={X} label={`Remove ${resource.name}`} onClick={() => remove(resource)} />
        </li>
      ))}
    </ul>
  );
}

export function Composer(): ReactNode {
  const chatId = useConversation((state) => state.chatId);
  const status = useConversation((state) => state.transcript?.chat.status);
  const draft = useDraft(chatId);
  const [mention, setMention] = useState<Mention | null>(null);
  const [search, setSearch] = useState<string | null>(null);
  const query = search ?? mention?.query ?? null;
  const picker = usePicker(query, attach, closePicker);
  const isRunning = status === "running";
  const isWaiting = status === "needs_approval";

  useLayoutEffect(focusComposer, []);

  function closePicker(): void {
    setMention(null);
    setSearch(null);
    focusComposer();
  }

  function attach(resource: Resource): void {
    updateDraft(chatId, ({ text, attachments }) => ({
      text: mention ? text.slice(0, mention.start) + text.slice(mention.end) : text,
      attachments: [...attachments.filter((other) => resourceKey(other) !== resourceKey(resource)), resource],
    }));
    closePicker();
  }

  function handleChange({ target, nativeEvent }: ChangeEvent<HTMLTextAreaElement>): void {
    updateDraft(chatId, () => ({ text: target.value, error: null }));
    // Only a typed `@` opens the picker: pasted text that ends in one is just text.
    const mayMention = mention !== null || (nativeEvent instanceof InputEvent && nativeEvent.data?.startsWith("@"));
    setMention(mayMention ? mentionAt(target.value, target.selectionStart) : null);
  }

  function send(): void {
    closePicker();
    if (!isRunning) sendDraft(chatId);
  }

  function handleKey(event: KeyboardEvent): void {
    if (isComposing(event) || picker.handleKey(event)) return;
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    // The Enter that picked a resource may still be held.
    if (!event.repeat) send();
  }

  function stop(): void {
    if (chatId) request("chat.stop", { chatId }).catch(reportFailure);
    focusComposer();
  }

  function hint(): string {
    if (draft.isSending) return "Sending…";
    if (!canSend(draft)) return isWaiting ? "Shift+Tab to review from the keyboard" : "";
    if (isRunning) return "You can send this when the answer ends";
    return isWaiting ? "Sending cancels the waiting calls" : "";
  }

  return (
    <div className="composer-frame stack">
      <InlineError error={draft.error} />
      <div className="composer">
        {query !== null && <ResourcePicker picker={picker} search={search} onSearch={setSearch} />}
        {draft.attachments.length > 0 && <Attachments chatId={chatId} attachments={draft.attachments} />}
        <textarea
          id={COMPOSER_ID}
          aria-label="Message"
          placeholder={
            isWaiting ? "Or tell the model what to do instead" : "Write a message, or @ to attach a resource"
          }
          rows={1}
          dir="auto"
          value={draft.text}
          onChange={handleChange}
          onKeyDown={handleKey}
          onSelect={({ currentTarget }) =>
            setMention((open) => open && mentionAt(currentTarget.value, currentTarget.selectionStart))
          }
          onBlur={() => setMention(null)}
          {...(mention && picker.inputProps)}
        />
        <div className="row composer-bar">
          <IconButton
            icon={AtSign}
            label="Attach a resource"
            aria-expanded={search !== null}
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => (search === null ? setSearch("") : closePicker())}
          />
          <ToolsButton key={chatId} chatId={chatId} />
          <span className="hint truncate push">{hint()}</span>
          {(isRunning || isWaiting) && (
            <Button className="stop-button" icon={Square} onClick={(event) => event.detail < 2 && stop()}>
              Stop
            </Button>
          )}
          {!isRunning && (
            <IconButton variant="primary" icon={ArrowUp} label="Send" disabled={!canSend(draft)} onClick={send} />
          )}
        </div>
      </div>
    </div>
  );
}
