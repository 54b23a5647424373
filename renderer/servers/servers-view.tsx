import "./servers.css";
import { FlaskConical, Plug } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Server } from "../../shared/server.ts";
import { request } from "../bridge/request.ts";
import { Button, type ButtonProps } from "../ui/button.tsx";
import { FileProblemNotice, OpenFileButton } from "../ui/file-problem.tsx";
import { plural } from "../ui/format.ts";
import { EmptyState, Spinner } from "../ui/states.tsx";
import { reportFailure } from "../ui/toasts.tsx";
import { SAMPLE_SERVERS } from "./samples.ts";
import { ServerDetails } from "./server-details.tsx";
import { SERVER_STATUS } from "./status.ts";
import { isDown, useServers } from "./store.ts";

function AddSamplesButton(props: ButtonProps): ReactNode {
  return (
    <Button icon={FlaskConical} onClick={() => request("servers.addSamples", {}).catch(reportFailure)} {...props} />
  );
}

function ServerRow({ server, isShown, onShow }: { server: Server; isShown: boolean; onShow(): void }): ReactNode {
  const { status } = server.state;
  const { label, tone } = SERVER_STATUS[status];
  return (
    <li>
      <button type="button" className="nav-item server-row" aria-current={isShown} onClick={onShow}>
        <span className="row toned" data-tone={tone}>
          {status === "connecting" ? <Spinner /> : <span className="dot" />}
        </span>
        <span className="truncate">{server.name}</span>
        <span className="hint truncate">
          {status === "ready" ? `${label} · ${plural(server.toolCount, "tool")}` : label}
        </span>
      </button>
    </li>
  );
}

export function ServersView(): ReactNode {
  const { servers, problem } = useServers();
  // Whoever comes here while a server is down most likely came for that one.
  const [chosen, setChosen] = useState(() => servers.find(isDown)?.name);
  const shown = servers.find(({ name }) => name === chosen) ?? servers[0];
  const hasAnySample = servers.some(({ name }) => SAMPLE_SERVERS.includes(name));
  return (
    <>
      <header className="view-header">
        <h1>Servers</h1>
        <div className="row push">
          {shown && !hasAnySample && !problem && <AddSamplesButton variant="quiet">Add samples</AddSamplesButton>}
          <OpenFileButton file="servers" variant="quiet" />
        </div>
      </header>
      {problem && (
        <div className="servers-problem">
          <FileProblemNotice file="servers" problem={problem} />
        </div>
      )}
      {shown ? (
        <div className="servers">
          <ul className="plain-list server-list" aria-label="Servers">
            {servers.map((server) => (
              <ServerRow
                key={server.name}
                server={server}
                isShown={server === shown}
                onShow={() => setChosen(server.name)}
              />
            ))}
          </ul>
          <ServerDetails key={shown.name} server={shown} />
        </div>
      ) : (
        <EmptyState
          icon={Plug}
          title="No servers yet"
          actions={!problem && <AddSamplesButton variant="primary">Try the sample workspace</AddSamplesButton>}
        >
          MCP servers give the model its tools. Add yours to servers.json and they start as soon as you save, or begin
          with three small samples.
        </EmptyState>
      )}
    </>
  );
}
