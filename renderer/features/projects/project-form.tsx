import { type ReactNode, useCallback, useState } from "react";
import type { Chat } from "../../../shared/chat.ts";
import { plural } from "../../../shared/format.ts";
import type { ProjectSettings } from "../../../shared/project.ts";
import { request } from "../../bridge/request.ts";
import { useLoaded } from "../../bridge/use-loaded.ts";
import { useChats } from "../../state/chats.ts";
import { draftOf, updateDraft } from "../../state/drafts.ts";
import { showProject, useNavigation } from "../../state/navigation.ts";
import { usePreferences } from "../../state/preferences.ts";
import { newChatIn, setFolded, useProject } from "../../state/projects.ts";
import { reachOf, serversOn } from "../../state/reach.ts";
import { admitsModel } from "../../state/settings.ts";
import { Callout } from "../../ui/callout.tsx";
import { Field } from "../../ui/field.tsx";
import { FormDialog } from "../../ui/form-dialog.tsx";
import { moveNotes } from "./move-notes.ts";
import { draftFrom, type ProjectDraft, settingsFrom } from "./project-draft.ts";
import { FolderField, ModelFields, ServersField } from "./project-fields.tsx";

interface ProjectFormProps {
  title: string;
  subtitle: string;
  action: string;
  start: Partial<ProjectSettings>;
  /** Of the project that is edited. */
  savedName?: string;
  notes?(draft: ProjectDraft): string[];
  onSaved(name: string): unknown;
  onClose(): void;
}

/** What the window keeps by a project's name. */
function followRename(from: string, to: string): void {
  if (useNavigation.getState().project === from) showProject(to);
  if (draftOf(null).project === from) updateDraft(null, () => ({ project: to }));
  if (!usePreferences.getState().foldedProjects.includes(from)) return;
  setFolded(from, false);
  setFolded(to, true);
}

function ProjectForm({ start, savedName, notes, onSaved, ...dialog }: ProjectFormProps): ReactNode {
  const [draft, setDraft] = useState(() => draftFrom(start));
  // When `onSaved` fails the project is there already, and the next try must edit it.
  const [previousName, setPreviousName] = useState(savedName);
  const name = draft.name.trim();
  const isTaken = useProject(name) !== undefined;
  const orphans = useChats(({ totals }) => (isTaken || name === previousName ? 0 : (totals.get(name) ?? 0)));
  const change = (change: Partial<ProjectDraft>): void => setDraft((before) => ({ ...before, ...change }));
  const said = notes?.(draft) ?? [];
  const takesOver = orphans > 0 && (
    <span className="toned" data-tone="warning">
      It takes over {plural(orphans, "chat")} of a project that is gone, as if they were moved here.
    </span>
  );

  async function save(): Promise<void> {
    await request("projects.save", { settings: settingsFrom(draft), previousName });
    if (previousName !== undefined && previousName !== name) followRename(previousName, name);
    setPreviousName(name);
    await onSaved(name);
  }

  return (
    <FormDialog {...dialog} onSubmit={save}>
      <Field label="Name" hint={takesOver}>
        {(control) => (
          <input
            {...control}
            className="input"
            dir="auto"
            data-autofocus
            value={draft.name}
            onChange={({ target }) => change({ name: target.value })}
          />
        )}
      </Field>
      <ServersField draft={draft} saved={start.servers ?? []} onChange={change} />
      <FolderField draft={draft} onChange={change} />
      <Field label="Instructions">
        {(control) => (
          <textarea
            {...control}
            className="input project-instructions"
            dir="auto"
            placeholder="We run PostgreSQL 16."
            value={draft.instructions}
            onChange={({ target }) => change({ instructions: target.value })}
          />
        )}
      </Field>
      <ModelFields draft={draft} saved={start.providers ?? []} onChange={change} />
      {said.length > 0 && (
        <Callout tone="neutral" role="status">
          {said.join(" ")}
        </Callout>
      )}
    </FormDialog>
  );
}

export function NewProject({ name, onClose }: { name?: string; onClose(): void }): ReactNode {
  return (
    <ProjectForm
      title="New project"
      subtitle="Its chats share servers, a folder, instructions and rules."
      action="Make the project"
      start={{ name }}
      onSaved={showProject}
      onClose={onClose}
    />
  );
}

export function EditProject({ project, onClose }: { project: ProjectSettings; onClose(): void }): ReactNode {
  return (
    <ProjectForm
      title="Edit the project"
      subtitle={project.name}
      action="Save"
      start={project}
      savedName={project.name}
      onSaved={() => {}}
      onClose={onClose}
    />
  );
}

function settingsOfChat(chat: Chat | null): Partial<ProjectSettings> {
  const reach = reachOf(chat);
  const model = reach.chosenModel ?? reach.project?.model;
  const limit = reach.limit?.length ? reach.limit : null;
  return {
    servers: serversOn(reach),
    model: model && admitsModel(limit, model) ? model : undefined,
    providers: limit ?? undefined,
  };
}

/** Starts from what the chat uses, and moves the chat in. A null `chat` has not begun. */
export function ProjectFromChat({ chat, onClose }: { chat: Chat | null; onClose(): void }): ReactNode {
  const [start] = useState(() => settingsOfChat(chat));
  const carried = useLoaded(useCallback(async () => chat && request("chat.carried", { chatId: chat.id }), [chat]));
  const notes = ({ providers }: ProjectDraft): string[] => {
    const found = carried.status === "ready" && carried.value;
    // No provider is ticked while the person is still choosing.
    const said = found ? moveNotes(found, providers?.length ? providers : undefined) : [];
    return said.length > 0 ? ["The chat moves in.", ...said] : [];
  };
  return (
    <ProjectForm
      title="Make a project from this chat"
      subtitle={chat?.title ?? "New chat"}
      action="Make the project"
      start={start}
      notes={notes}
      onSaved={(project) => (chat ? request("chat.move", { chatId: chat.id, project }) : newChatIn(project))}
      onClose={onClose}
    />
  );
}
