import type { ReactNode } from "react";
import type { FailureStep, ServerState } from "../../../shared/server.ts";
import { showView } from "../../state/navigation.ts";
import { editEntry } from "../../state/servers-page.ts";
import { Button } from "../../ui/button.tsx";
import { Callout } from "../../ui/callout.tsx";
import { CopyButton } from "../../ui/copy-button.tsx";
import { Countdown } from "../../ui/countdown.tsx";
import { positioned } from "../../ui/positioned.ts";
import { ReplaceSecrets } from "../../ui/secrets/secret-dialog.tsx";
import { VisibleText } from "../../ui/visible-text.tsx";
import { MissingSecret, missingSecretIn } from "./missing-secret.tsx";

export type FailedState = Extract<ServerState, { status: "failed" }>;

const STEPS: Record<FailureStep, { label: string; title: string }> = {
  file: { label: "File", title: "Its entry in servers.json cannot be used" },
  variable: { label: "Variable", title: "A variable has no value" },
  command: { label: "Command", title: "Its command failed" },
  network: { label: "Network", title: "It could not be reached" },
  tls: { label: "TLS", title: "The secure connection failed" },
  "sign-in": { label: "Sign-in", title: "It refused access" },
  handshake: { label: "Handshake", title: "The MCP handshake failed" },
  listing: { label: "Listing", title: "Its tools could not be listed" },
};

export function LastOutput({ lines }: { lines: string[] }): ReactNode {
  if (lines.length === 0) return null;
  return (
    <figure className="captioned">
      <figcaption className="section-title">Last output</figcaption>
      <pre className="code-box">{lines.join("\n")}</pre>
    </figure>
  );
}

function ResolvedCommand({ command }: { command: string }): ReactNode {
  return (
    <figure className="captioned">
      <figcaption className="section-title">The command as it was run</figcaption>
      <div className="code-box resolved-command">
        <code>
          <VisibleText text={command} />
        </code>
        <CopyButton text={command} label="Copy the command" />
      </div>
    </figure>
  );
}

/** A fix is written for the terminal too, with backticks around what to type. */
function withCode(text: string): ReactNode {
  return positioned(text.split("`")).map(([key, piece]) => (key % 2 ? <code key={key}>{piece}</code> : piece));
}

export function ReviewButton(): ReactNode {
  return <Button onClick={() => showView("rules")}>Review in Rules</Button>;
}

export function HeldEntry(): ReactNode {
  return (
    <Callout tone="warning" title="This server waits for you" actions={<ReviewButton />}>
      Its entry was written while a tool call was running, so a tool may have written it. It starts once you accept it.
    </Callout>
  );
}

export function Failure({
  server,
  secrets,
  state,
}: {
  server: string;
  secrets: string[];
  state: FailedState;
}): ReactNode {
  const { step, reason, fix, command, exitCode, stderr } = state.failure;
  const secret = missingSecretIn(state.failure);
  const { retryAt } = state;
  // A local server that is refused its key can only exit.
  const actions = (
    <>
      <ReplaceSecrets names={step === "sign-in" || exitCode !== undefined ? secrets : []} />
      <Button onClick={() => editEntry(server)}>Edit the entry</Button>
    </>
  );
  return (
    <>
      <Callout tone="danger" title={STEPS[step].title} actions={!secret && actions}>
        <p>{reason}</p>
        <p>
          <strong>What to do: </strong>
          {withCode(fix)}
        </p>
        <p className="hint">
          Step: {STEPS[step].label}
          {exitCode !== undefined && ` · Exit code ${exitCode}`}
          {retryAt !== null && (
            <>
              {" · Trying again "}
              <Countdown to={retryAt} />
            </>
          )}
        </p>
      </Callout>
      {secret && <MissingSecret key={secret} name={secret} />}
      {command && <ResolvedCommand command={command} />}
      <LastOutput lines={stderr} />
    </>
  );
}
