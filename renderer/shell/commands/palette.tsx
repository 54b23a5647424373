import "./commands.css";
import { type ReactNode, useState } from "react";
import { flushSync } from "react-dom";
import { closeDialog } from "../../state/navigation.ts";
import { shortcutLabel } from "../../ui/keyboard.ts";
import { BareModal } from "../../ui/modal.tsx";
import { SearchList } from "../../ui/search-list.tsx";
import { ServerName } from "../../ui/server-name.tsx";
import { runCommand } from "./command.ts";
import { type PaletteItem, usePaletteItems } from "./palette-items.ts";

function choose(item: PaletteItem): void {
  // The focus goes back first, so that the command can move it on.
  if (!item.keepsOpen) flushSync(closeDialog);
  runCommand(item);
}

const LABEL = "Find a command, chat, server or model";

function showItem({ icon: Icon, label, kind, shortcut }: PaletteItem): ReactNode {
  return (
    <>
      <Icon />
      <bdi className="truncate">{kind === "Server" ? <ServerName name={label} /> : label}</bdi>
      <span className="hint truncate">{kind}</span>
      {shortcut && <kbd className="shortcut push">{shortcutLabel(shortcut)}</kbd>}
    </>
  );
}

export function Palette(): ReactNode {
  const [search, setSearch] = useState("");
  const { items, notes } = usePaletteItems(search);
  return (
    <BareModal className="palette" aria-label="Command palette" closedby="any" onClose={closeDialog}>
      <SearchList
        label={LABEL}
        placeholder={LABEL}
        listLabel="Results"
        search={search}
        items={items}
        idOf={({ id }) => id}
        show={showItem}
        onSearch={setSearch}
        onChoose={choose}
      >
        {notes.map((note) => (
          <p key={note}>{note}</p>
        ))}
        {items.length + notes.length === 0 && <p>Nothing matches.</p>}
      </SearchList>
    </BareModal>
  );
}
