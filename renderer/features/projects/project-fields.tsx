import "./projects.css";
import { FolderOpen } from "lucide-react";
import { type ReactNode, useId } from "react";
import { plural } from "../../../shared/format.ts";
import { request } from "../../bridge/request.ts";
import { SERVER_STATUS, useServers } from "../../state/servers.ts";
import { admitsModel, useModelSources, useSettings } from "../../state/settings.ts";
import { Button } from "../../ui/button.tsx";
import { Field } from "../../ui/field.tsx";
import { ModelMenu } from "../../ui/models/model-menu.tsx";
import { Select } from "../../ui/select.tsx";
import { ServerName } from "../../ui/server-name.tsx";
import { reportFailure } from "../../ui/toasts.tsx";
import type { ProjectDraft } from "./project-draft.ts";

export interface FieldProps {
  draft: ProjectDraft;
  onChange(change: Partial<ProjectDraft>): void;
}

interface ChecksProps {
  label: string;
  /** A name that is chosen stays on offer, even when nothing has that name any longer. */
  offered: string[];
  chosen: string[];
  show(name: string): ReactNode;
  onChange(chosen: string[]): void;
}

function Checks({ label, offered, chosen, show, onChange }: ChecksProps): ReactNode {
  return (
    <fieldset className="inset project-checks" aria-label={label}>
      {[...new Set(offered)].map((name) => (
        <label key={name} className="row">
          <input
            type="checkbox"
            checked={chosen.includes(name)}
            onChange={({ target }) => onChange(target.checked ? [...chosen, name] : chosen.filter((it) => it !== name))}
          />
          {show(name)}
        </label>
      ))}
    </fieldset>
  );
}

export function ServersField({ draft, saved, onChange }: FieldProps & { saved: string[] }): ReactNode {
  const servers = useServers((state) => state.servers);
  const offered = [...servers.map(({ name }) => name), ...saved];

  function show(name: string): ReactNode {
    const server = servers.find((it) => it.name === name);
    const status = server ? SERVER_STATUS[server.state.status].label : "No such server";
    return (
      <>
        <span className="truncate">
          <ServerName name={name} />
        </span>
        <span className="hint">{server?.state.status === "ready" ? plural(server.toolCount, "tool") : status}</span>
      </>
    );
  }

  return (
    <div className="field">
      <div className="row">
        <span className="field-label">Servers</span>
        <span className="hint">Its chats reach no others</span>
      </div>
      {offered.length === 0 ? (
        <p className="inset muted project-checks">You have added none yet.</p>
      ) : (
        <Checks
          label="Servers"
          offered={offered}
          chosen={draft.servers}
          show={show}
          onChange={(servers) => onChange({ servers })}
        />
      )}
    </div>
  );
}

export function FolderField({ draft, onChange }: FieldProps): ReactNode {
  async function pick(): Promise<void> {
    const folder = await request("projects.pickFolder", {});
    if (folder) onChange({ folder, name: draft.name || (folder.split(/[\\/]/).at(-1) ?? "") });
  }

  return (
    <Field label="Folder" aside="@ finds its files, and the model reads its AGENTS.md">
      {(control) => (
        <div className="row">
          <input
            {...control}
            className="input"
            placeholder="~/code/shop"
            spellCheck={false}
            value={draft.folder}
            onChange={({ target }) => onChange({ folder: target.value })}
          />
          <Button icon={FolderOpen} onClick={() => pick().catch(reportFailure)}>
            Choose…
          </Button>
        </div>
      )}
    </Field>
  );
}

const LIMITS = [
  ["any", "Any provider"],
  ["some", "Only some providers"],
] as const;

export function ModelFields({ draft, saved, onChange }: FieldProps & { saved: string[] }): ReactNode {
  const menuId = useId();
  const { providers, model: defaultModel } = useSettings();
  const sources = useModelSources(draft.providers);
  const model = draft.model ?? defaultModel;
  const names = providers.map(({ name }) => name);
  const isRefused = model && draft.providers?.length !== 0 && !admitsModel(draft.providers, model);
  return (
    <div className="project-models">
      <div className="field">
        <Field label="Who may see its chats">
          {(control) => (
            <Select
              {...control}
              value={draft.providers ? "some" : "any"}
              options={LIMITS}
              onChange={(limit) => onChange({ providers: limit === "some" ? saved : null })}
            />
          )}
        </Field>
        {draft.providers && names.length + saved.length > 0 && (
          <Checks
            label="Providers"
            offered={[...names, ...saved]}
            chosen={draft.providers}
            show={(name) => <span className="truncate">{name}</span>}
            onChange={(providers) => onChange({ providers })}
          />
        )}
      </div>
      <div className="field">
        <div className="row">
          <span className="field-label">Model</span>
          {!draft.model && sources.defaultModel && <span className="hint">Follows the default</span>}
        </div>
        <ModelMenu
          id={menuId}
          label="Model of the project"
          chosen={draft.model}
          sources={sources}
          offersDefault
          onChoose={(model) => onChange({ model })}
        />
        {isRefused && (
          <p className="hint">
            <span className="toned" data-tone="warning">
              {draft.model ? "This" : "The default"} model's provider is not admitted.
            </span>
          </p>
        )}
      </div>
    </div>
  );
}
