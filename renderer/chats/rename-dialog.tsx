import { type ReactNode, type SubmitEvent, useState } from "react";
import type { Chat } from "../../shared/chat.ts";
import { request } from "../bridge/request.ts";
import { useAction } from "../bridge/use-action.ts";
import { Button } from "../ui/button.tsx";
import { InlineError } from "../ui/callout.tsx";
import { Modal } from "../ui/modal.tsx";
import { setRenaming } from "./actions.ts";

export function RenameDialog({ chat }: { chat: Chat }): ReactNode {
  const [title, setTitle] = useState(chat.title);
  const { error, run } = useAction();
  const close = (): void => setRenaming(null);
  function save(event: SubmitEvent): void {
    event.preventDefault();
    void run(() => request("history.rename", { chatId: chat.id, title }).then(close));
  }
  return (
    <Modal title="Rename chat" subtitle={chat.title} onClose={close}>
      <form onSubmit={save}>
        <div className="modal-body stack">
          <input
            className="input"
            aria-label="Title"
            dir="auto"
            data-autofocus
            value={title}
            onFocus={({ target }) => target.select()}
            onChange={({ target }) => setTitle(target.value)}
          />
          <InlineError error={error} />
        </div>
        <div className="modal-actions row">
          <Button onClick={close}>Cancel</Button>
          <Button type="submit" variant="primary">
            Rename
          </Button>
        </div>
      </form>
    </Modal>
  );
}
