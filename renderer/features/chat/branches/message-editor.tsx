import { type KeyboardEvent, type ReactNode, useState } from "react";
import { type Message, textOf } from "../../../../shared/chat.ts";
import { useAction } from "../../../bridge/use-action.ts";
import { Button } from "../../../ui/button.tsx";
import { InlineError } from "../../../ui/callout.tsx";
import { isComposing } from "../../../ui/keyboard.ts";
import { sendEdit, setEditing } from "./actions.ts";

function focusAtEnd(field: HTMLTextAreaElement | null): void {
  field?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
}

export function MessageEditor({ message }: { message: Message }): ReactNode {
  const [text, setText] = useState(() => textOf(message.parts));
  const { error, run } = useAction();
  const send = (): unknown => run(() => sendEdit(message, text));

  function handleKey(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    if (event.key === "Escape") setEditing(null);
    else if (event.key === "Enter" && !event.shiftKey) send();
    else return;
    event.preventDefault();
  }

  return (
    <div className="stack message-editor">
      <textarea
        ref={focusAtEnd}
        className="input"
        aria-label="Edited text"
        dir="auto"
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={handleKey}
      />
      <InlineError error={error} />
      <div className="row">
        <p className="hint">This starts a new branch. What tools have already done is not undone.</p>
        <Button className="push" onClick={() => setEditing(null)}>
          Cancel
        </Button>
        <Button variant="primary" onClick={send}>
          Send edit
        </Button>
      </div>
    </div>
  );
}
