import { type ReactNode, useState } from "react";
import type { Chat } from "../../../../shared/chat.ts";
import { request } from "../../../bridge/request.ts";
import { FormDialog } from "../../../ui/form-dialog.tsx";
import { setRenaming } from "./actions.ts";

export function RenameDialog({ chat }: { chat: Chat }): ReactNode {
  const [title, setTitle] = useState(chat.title);
  return (
    <FormDialog
      title="Rename chat"
      subtitle={chat.title}
      action="Rename"
      onSubmit={() => request("history.rename", { chatId: chat.id, title })}
      onClose={() => setRenaming(null)}
    >
      <input
        className="input"
        aria-label="Title"
        dir="auto"
        data-autofocus
        value={title}
        onFocus={({ target }) => target.select()}
        onChange={({ target }) => setTitle(target.value)}
      />
    </FormDialog>
  );
}
