import "../models/model-list.css";
import "./commands.css";
import { Search } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useId, useState } from "react";
import { flushSync } from "react-dom";
import { isComposing } from "../ui/keyboard.ts";
import { BareModal } from "../ui/modal.tsx";
import { runCommand } from "./command.ts";
import { closeDialog } from "./dialog.ts";
import { shortcutLabel } from "./shortcut.ts";
import { type Finding, useFindings } from "./use-findings.ts";

function choose(finding: Finding): void {
  // The focus goes back first, so that the command can move it on.
  if (!finding.keepsOpen) flushSync(closeDialog);
  runCommand(finding);
}

export function Palette(): ReactNode {
  const listId = useId();
  const [search, setSearch] = useState("");
  const [markedId, setMarkedId] = useState<string>();
  const { findings, notes } = useFindings(search);
  const active = Math.max(
    0,
    findings.findIndex(({ id }) => id === markedId),
  );
  const activeId = findings.length > 0 ? `${listId}-${active}` : undefined;

  useEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: "nearest" });
  }, [activeId]);

  function handleKey(event: KeyboardEvent): void {
    const finding = findings[active];
    if (!finding || isComposing(event)) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setMarkedId(findings.at((active + step) % findings.length)?.id);
    else if (event.key === "Enter") choose(finding);
    else return;
    event.preventDefault();
  }

  return (
    <BareModal className="palette" aria-label="Command palette" closedby="any" onClose={closeDialog}>
      <div className="row model-search">
        <Search />
        <input
          role="combobox"
          aria-label="Find a command, chat, server or model"
          placeholder="Find a command, chat, server or model"
          aria-controls={listId}
          aria-expanded={findings.length > 0}
          aria-activedescendant={activeId}
          spellCheck={false}
          dir="auto"
          value={search}
          onKeyDown={handleKey}
          onChange={(event) => {
            setMarkedId(undefined);
            setSearch(event.target.value);
          }}
        />
      </div>
      <div id={listId} className="model-options" role="listbox" aria-label="Results" hidden={findings.length === 0}>
        {findings.map((finding, index) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the search field takes the keys
          <div
            key={finding.id}
            id={`${listId}-${index}`}
            role="option"
            aria-selected={index === active}
            className="row model-option"
            tabIndex={-1}
            onMouseDown={(event) => event.preventDefault()}
            onMouseMove={() => setMarkedId(finding.id)}
            onClick={() => choose(finding)}
          >
            <finding.icon />
            <bdi className="truncate">{finding.label}</bdi>
            <span className="hint truncate">{finding.kind}</span>
            {finding.shortcut && <kbd className="shortcut push">{shortcutLabel(finding.shortcut)}</kbd>}
          </div>
        ))}
      </div>
      <div className="model-notes hint" role="status">
        {notes.map((note) => (
          <p key={note}>{note}</p>
        ))}
        {findings.length + notes.length === 0 && <p>Nothing matches.</p>}
      </div>
    </BareModal>
  );
}
