import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { revealHidden } from "../../../shared/hidden-characters.ts";
import type { Server } from "../../../shared/server.ts";
import { request } from "../../bridge/request.ts";
import { useProductionServers, useServers, useTools } from "../../state/servers.ts";
import { setPinned, useSettings } from "../../state/settings.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { InlineError } from "../../ui/callout.tsx";
import { Field } from "../../ui/field.tsx";
import { ToolModeField } from "../../ui/models/tool-mode-field.tsx";
import { Select } from "../../ui/select.tsx";
import { ServerName } from "../../ui/server-name.tsx";
import { Switch } from "../../ui/switch.tsx";
import { reportFailure } from "../../ui/toasts.tsx";
import { SettingsSection } from "./settings-form.tsx";

interface ChoiceProps {
  label: string;
  names: string[];
  chosen: string;
  noteOn?(name: string): string;
  onChoose(name: string): void;
}

function Choice({ label, names, chosen, noteOn, onChoose }: ChoiceProps): ReactNode {
  const options = names.map((name) => [name, revealHidden(name) + (noteOn?.(name) ?? "")] as const);
  return <Select aria-label={label} value={chosen} options={[["", label], ...options]} onChange={onChoose} />;
}

function ToolToPin({ server }: { server: Server }): ReactNode {
  const tools = useTools(server);
  const [tool, setTool] = useState("");
  if (tools.status === "failed") return <InlineError error={tools.error} />;
  const names = tools.status === "ready" ? tools.value.filter(({ isOn }) => isOn).map(({ name }) => name) : [];
  return (
    <>
      <Choice label="Choose a tool" names={names} chosen={tool} onChoose={setTool} />
      <Button disabled={tool === ""} onClick={() => setPinned(`${server.name}/${tool}`, true)}>
        Pin
      </Button>
    </>
  );
}

const COMPUTE = "Let the model compute on results";

function ComputeSwitch(): ReactNode {
  const isOn = useSettings((state) => state.compute);
  return (
    <div className="form-card">
      <div className="row form-card-row">
        <div className="form-card-text">
          <p className="field-label">{COMPUTE}</p>
          <p className="hint">With SQL and scripts that reach no file or network. A script's calls ask as usual.</p>
        </div>
        <Switch
          label={COMPUTE}
          isOn={isOn}
          onChange={(compute) => request("settings.update", { compute }).catch(reportFailure)}
        />
      </div>
    </div>
  );
}

export function ToolsSection(): ReactNode {
  const mode = useSettings((state) => state.toolMode);
  const pinned = useSettings((state) => state.pinnedTools);
  const servers = useServers((state) => state.servers);
  const production = useProductionServers();
  const [serverName, setServerName] = useState("");
  const server = servers.find(({ name }) => name === serverName);
  return (
    <SettingsSection
      title="Tools"
      summary="Each definition costs tokens, so a model with many tools searches for them."
    >
      <div className="form-card form-fields card-form">
        <ToolModeField mode={mode} hint="For every chat, from its next turn." />
        <div className="form-wide">
          <Field label="Pinned tools" hint="Sent in full even when the model searches for the others.">
            {(control) => (
              <fieldset {...control} className="stack" aria-label="Pinned tools">
                {pinned.length > 0 && (
                  <ul className="plain-list row pinned-tools">
                    {[...new Set(pinned)].map((address) => (
                      <li key={address} className="chip">
                        <span className="truncate">
                          <ServerName name={address.slice(0, address.lastIndexOf("/"))} />
                          {revealHidden(address.slice(address.lastIndexOf("/")))}
                        </span>
                        <IconButton icon={X} label={`Unpin ${address}`} onClick={() => setPinned(address, false)} />
                      </li>
                    ))}
                  </ul>
                )}
                <div className="row">
                  <Choice
                    label="Choose a server"
                    names={servers.map(({ name }) => name)}
                    chosen={serverName}
                    noteOn={(name) => (production.includes(name) ? " (production)" : "")}
                    onChoose={setServerName}
                  />
                  {server && <ToolToPin key={server.name} server={server} />}
                </div>
              </fieldset>
            )}
          </Field>
        </div>
      </div>
      <ComputeSwitch />
    </SettingsSection>
  );
}
