import { type DragEvent, type HTMLAttributes, useState } from "react";
import type { Chat } from "../../../../shared/chat.ts";
import { showProjectDialog } from "../../../state/projects.ts";

const CHAT_TYPE = "application/x-foyer-chat";

/** A drag's own data cannot be read until the drop, and a place must know sooner whether it takes the chat. */
let dragged: Chat | null = null;

export function dragProps(chat: Chat): HTMLAttributes<HTMLElement> {
  return {
    draggable: true,
    onDragStart({ dataTransfer }) {
      dragged = chat;
      dataTransfer.setData(CHAT_TYPE, chat.id);
      dataTransfer.effectAllowed = "move";
    },
  };
}

/** For a place that moves a dropped chat to the project `to`, or with null out of any. */
export function useDropProps(to: string | null): HTMLAttributes<HTMLElement> & { "data-drop": boolean } {
  const [isOver, setOver] = useState(false);

  function take(event: DragEvent): Chat | null {
    if (!event.dataTransfer.types.includes(CHAT_TYPE) || dragged?.project === to) return null;
    event.preventDefault();
    return dragged;
  }

  return {
    "data-drop": isOver,
    onDragOver: (event) => setOver(take(event) !== null),
    onDragLeave: ({ currentTarget, relatedTarget }) => currentTarget.contains(relatedTarget as Node) || setOver(false),
    onDrop(event) {
      const chat = take(event);
      setOver(false);
      if (chat) showProjectDialog({ kind: "move", chat, to });
    },
  };
}
