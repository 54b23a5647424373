import type { ReactNode } from "react";
import { diagnosticsCommands } from "../../../shell/commands/diagnostics-commands.ts";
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
        {diagnosticsCommands.map(({ id, title, run }) => (
          <Button key={id} onClick={() => Promise.try(run).catch(reportFailure)}>
            {title}
          </Button>
        ))}
      </div>
    </SettingsSection>
  );
}
