import type { ReactNode } from "react";
import { request } from "../../../bridge/request.ts";
import { openDialog } from "../../../state/dialog.ts";
import { Button } from "../../../ui/button.tsx";
import { reportFailure } from "../../../ui/toasts.tsx";
import { SettingsSection } from "../settings-form.tsx";

export function DiagnosticsSection(): ReactNode {
  return (
    <SettingsSection
      title="Diagnostics"
      summary="Versions, servers' states and Foyer's own log, without your chats. Foyer sends them nowhere."
    >
      <div className="row">
        <Button onClick={() => openDialog("diagnostics")}>Copy diagnostics</Button>
        <Button onClick={() => request("diagnostics.showLog", {}).catch(reportFailure)}>Show the log file</Button>
      </div>
    </SettingsSection>
  );
}
