import { Ellipsis, FileJson, FileText, type LucideIcon, Pencil, Pin, PinOff, Trash2 } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useId, useState } from "react";
import type { Chat } from "../../shared/chat.ts";
import { runCommand } from "../commands/command.ts";
import { IconButton } from "../ui/button.tsx";
import { deleteChat, exportChat, setRenaming, togglePin } from "./actions.ts";

function itemsFor(chat: Chat): [string, LucideIcon, () => unknown][] {
  return [
    ["Rename…", Pencil, () => setRenaming(chat)],
    [chat.isPinned ? "Unpin" : "Pin", chat.isPinned ? PinOff : Pin, () => togglePin(chat)],
    ["Export as Markdown…", FileText, () => exportChat(chat, "markdown")],
    ["Export as JSON…", FileJson, () => exportChat(chat, "json")],
    ["Delete", Trash2, () => deleteChat(chat)],
  ];
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  // The menu closes by itself. Left to go on, the key would also stop a running turn.
  if (event.key === "Escape") event.stopPropagation();
  if (!step) return;
  event.preventDefault();
  const items = [...event.currentTarget.querySelectorAll("button")];
  items.at((items.indexOf(event.target as HTMLButtonElement) + step) % items.length)?.focus();
}

export function ChatMenu({ chat, label }: { chat: Chat; label: string }): ReactNode {
  const id = useId();
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <IconButton className="chat-menu-button" icon={Ellipsis} label={label} aria-haspopup="menu" popoverTarget={id} />
      <div
        id={id}
        className="floating chat-menu"
        role="menu"
        aria-label={label}
        popover="auto"
        onKeyDown={moveFocus}
        onToggle={({ newState }) => setOpen(newState === "open")}
      >
        {isOpen &&
          itemsFor(chat).map(([title, Icon, run], index) => (
            <button
              key={title}
              type="button"
              role="menuitem"
              className="nav-item"
              // biome-ignore lint/a11y/noAutofocus: a menu takes the focus when it opens
              autoFocus={index === 0}
              onClick={() => {
                document.getElementById(id)?.hidePopover();
                void runCommand({ run });
              }}
            >
              <Icon />
              {title}
            </button>
          ))}
      </div>
    </>
  );
}
