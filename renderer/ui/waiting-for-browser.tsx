import { Globe } from "lucide-react";
import type { ReactNode } from "react";
import { request } from "../bridge/request.ts";
import { Button } from "./button.tsx";
import { Callout } from "./callout.tsx";
import { CopyButton } from "./copy-button.tsx";
import { reportFailure } from "./toasts.tsx";

export function WaitingForBrowser({ url, onCancel }: { url: string; onCancel(): Promise<void> }): ReactNode {
  const actions = (
    <>
      <Button onClick={() => request("app.openLink", { url }).catch(reportFailure)}>Open again</Button>
      {/* It appears under the pointer, so the rest of a double click must not count. */}
      <Button onClick={(event) => event.detail < 2 && onCancel().catch(reportFailure)}>Cancel</Button>
    </>
  );
  return (
    <Callout tone="accent" icon={Globe} role="status" title="Waiting for you in the browser" actions={actions}>
      <p>Finish signing in at {new URL(url).host}. If no page opened, copy this address into a browser.</p>
      <div className="row">
        <code className="truncate muted">{url}</code>
        <CopyButton text={url} label="Copy the address" />
      </div>
    </Callout>
  );
}
