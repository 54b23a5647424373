import { type ReactNode, useEffect, useState } from "react";
import type { Chat } from "../../../shared/chat.ts";
import { request } from "../../bridge/request.ts";
import { projectNamed } from "../../state/projects.ts";
import { ConfirmDialog } from "../../ui/confirm-dialog.tsx";
import { reportFailure } from "../../ui/toasts.tsx";
import { moveNotes } from "./move-notes.ts";

interface MoveDialogProps {
  chat: Chat;
  to: string | null;
  onClose(): void;
}

/** Moves the chat at once, unless something stays with it that moving it back would not undo. */
export function MoveDialog({ chat: { id: chatId }, to, onClose }: MoveDialogProps): ReactNode {
  const [notes, setNotes] = useState<string[]>([]);
  const move = (): Promise<unknown> => request("chat.move", { chatId, project: to });

  useEffect(() => {
    async function begin(): Promise<void> {
      const found = moveNotes(await request("chat.carried", { chatId }), projectNamed(to)?.providers);
      if (found.length > 0) setNotes(found);
      else await move().then(onClose);
    }
    begin().catch((error) => {
      reportFailure(error);
      onClose();
    });
  }, [chatId, to]);

  if (notes.length === 0) return null;
  return (
    <ConfirmDialog
      title={to === null ? "Take this chat out of its project?" : `Move this chat to ${to}?`}
      action="Move"
      isHarmless
      onConfirm={move}
      onClose={onClose}
    >
      {notes.join(" ")}
    </ConfirmDialog>
  );
}
