import "./projects.css";
import { Check, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { flushSync } from "react-dom";
import type { Chat } from "../../../shared/chat.ts";
import { draftOf } from "../../state/drafts.ts";
import { newChatIn, showProjectDialog, useProjects } from "../../state/projects.ts";
import { BareModal } from "../../ui/modal.tsx";
import { SearchList } from "../../ui/search-list.tsx";
import { ServerNames } from "../../ui/server-name.tsx";

interface Place {
  id: string;
  label: string;
  /** Null is no project, and undefined one that is yet to be made. */
  name?: string | null;
  servers?: string[];
}

const NONE: Place = { id: "none", label: "No project", name: null };
const NEW: Place = { id: "new", label: "New project…" };

/** Where a chat should be. A null `chat` has not begun. */
export function ProjectChooser({ chat, onClose }: { chat: Chat | null; onClose(): void }): ReactNode {
  const [search, setSearch] = useState("");
  const projects = useProjects((state) => state.projects);
  const current = (chat ?? draftOf(null)).project ?? null;
  const label = chat ? "Move to a project" : "Choose a project";
  const places = [
    ...projects.map(({ name, servers }): Place => ({ id: `in:${name}`, label: name, name, servers })),
    NONE,
  ];
  const found = places.filter(({ label }) => label.toLowerCase().includes(search.trim().toLowerCase()));

  function choose({ name }: Place): void {
    // The focus goes back first, so that what follows can move it on.
    flushSync(onClose);
    if (name === undefined) showProjectDialog({ kind: "fromChat", chat });
    else if (!chat) newChatIn(name);
    else if (name !== current) showProjectDialog({ kind: "move", chat, to: name });
  }

  const show = ({ label, name, servers }: Place): ReactNode => (
    <>
      {name === undefined ? <Plus /> : <Check visibility={name === current ? undefined : "hidden"} />}
      <bdi className="truncate">{label}</bdi>
      {name !== undefined && (
        <span className="hint truncate push">{servers ? <ServerNames names={servers} /> : "All servers"}</span>
      )}
    </>
  );

  return (
    <BareModal className="project-chooser" aria-label={label} closedby="any" onClose={onClose}>
      <SearchList
        label={label}
        placeholder={label}
        listLabel="Projects"
        search={search}
        items={[...found, NEW]}
        initialId={places.find(({ name }) => name === current)?.id}
        idOf={({ id }) => id}
        show={show}
        onSearch={setSearch}
        onChoose={choose}
      >
        {null}
      </SearchList>
    </BareModal>
  );
}
