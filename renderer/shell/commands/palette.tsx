import "./commands.css";
import { type ReactNode, useState } from "react";
import { flushSync } from "react-dom";
import { closeDialog } from "../../state/navigation.ts";
import { shortcutLabel } from "../../ui/keyboard.ts";
import { BareModal } from "../../ui/modal.tsx";
import { SearchList } from "../../ui/search-list.tsx";
import { runCommand } from "./command.ts";
import { type Finding, useFindings } from "./palette-items.ts";

function choose(finding: Finding): void {
  // The focus goes back first, so that the command can move it on.
  if (!finding.keepsOpen) flushSync(closeDialog);
  runCommand(finding);
}

const LABEL = "Find a command, chat, server or model";

function showFinding({ icon: Icon, label, kind, shortcut }: Finding): ReactNode {
  return (
    <>
      <Icon />
      <bdi className="truncate">{label}</bdi>
      <span className="hint truncate">{kind}</span>
      {shortcut && <kbd className="shortcut push">{shortcutLabel(shortcut)}</kbd>}
    </>
  );
}

export function Palette(): ReactNode {
  const [search, setSearch] = useState("");
  const { findings, notes } = useFindings(search);
  return (
    <BareModal className="palette" aria-label="Command palette" closedby="any" onClose={closeDialog}>
      <SearchList
        label={LABEL}
        placeholder={LABEL}
        listLabel="Results"
        search={search}
        items={findings}
        idOf={({ id }) => id}
        show={showFinding}
        onSearch={setSearch}
        onChoose={choose}
      >
        {notes.map((note) => (
          <p key={note}>{note}</p>
        ))}
        {findings.length + notes.length === 0 && <p>Nothing matches.</p>}
      </SearchList>
    </BareModal>
  );
}
