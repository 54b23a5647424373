import { RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import type { FailureStep, Server, ServerState } from "../../shared/server.ts";
import { request } from "../bridge/request.ts";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Countdown } from "../ui/countdown.tsx";
import { plural } from "../ui/format.ts";
import { reportFailure } from "../ui/toasts.tsx";
import { VisibleText } from "../ui/visible-text.tsx";
import { SERVER_STATUS } from "./status.ts";
import { ToolList } from "./tool-list.tsx";

const TRANSPORTS: Record<Server["transport"], string> = { stdio: "stdio", http: "Streamable HTTP", sse: "HTTP+SSE" };

const FAILURE_TITLES: Record<FailureStep, string> = {
  file: "Its entry in servers.json cannot be used",
  variable: "A variable has no value",
  command: "Its command failed",
  network: "It could not be reached",
  tls: "The secure connection failed",
  "sign-in": "It asks you to sign in",
  handshake: "The MCP handshake failed",
  listing: "Its tools could not be listed",
};

function Stderr({ lines }: { lines: string[] }): ReactNode {
  if (lines.length === 0) return null;
  return (
    <figure className="captioned">
      <figcaption className="section-title">Last output on stderr</figcaption>
      <pre className="code-box">{lines.join("\n")}</pre>
    </figure>
  );
}

function StateDetails({ state }: { state: ServerState }): ReactNode {
  if (state.status === "ready") return null;
  if (state.status === "disabled") {
    return <Callout tone="neutral">This server is turned off. Remove "disabled" from its entry to start it.</Callout>;
  }
  if (state.status === "connecting") return <Stderr lines={state.stderr} />;
  const { step, reason, fix, exitCode, stderr } = state.failure;
  return (
    <>
      <Callout tone={SERVER_STATUS[state.status].tone} title={FAILURE_TITLES[step]}>
        <p>{reason}</p>
        <p>{fix}</p>
        {exitCode !== undefined && <p className="hint">Exit code {exitCode}</p>}
        {state.status === "failed" && state.retryAt !== null && (
          <p className="hint">
            Trying again <Countdown to={state.retryAt} />
          </p>
        )}
      </Callout>
      <Stderr lines={stderr} />
    </>
  );
}

export function ServerDetails({ server }: { server: Server }): ReactNode {
  const { name, state, warnings } = server;
  const { label, tone } = SERVER_STATUS[state.status];
  return (
    <section className="server-details" aria-label={name}>
      <div className="column stack">
        <div className="row">
          <h2 className="truncate">{name}</h2>
          <span className="badge" data-tone={tone} role="status">
            {label}
          </span>
          <Button
            className="push"
            icon={RotateCw}
            disabled={state.status === "disabled"}
            onClick={() => request("servers.restart", { server: name }).catch(reportFailure)}
          >
            Restart
          </Button>
        </div>
        <dl className="server-facts">
          <dt>{server.transport === "stdio" ? "Command" : "Address"}</dt>
          <dd className="mono">
            <VisibleText text={server.target} />
          </dd>
          <dt>Transport</dt>
          <dd>{TRANSPORTS[server.transport]}</dd>
          {state.status === "ready" && (
            <>
              <dt>Revision</dt>
              <dd>{state.protocol}</dd>
            </>
          )}
        </dl>
        <StateDetails state={state} />
        {warnings.length > 0 && (
          <Callout tone="warning" title={plural(warnings.length, "warning")}>
            {warnings.join("\n")}
          </Callout>
        )}
        {(state.status === "ready" || server.toolCount > 0) && <ToolList server={server} />}
      </div>
    </section>
  );
}
