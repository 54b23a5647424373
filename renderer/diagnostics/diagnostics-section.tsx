import type { ReactNode } from "react";
import { SettingsSection } from "../settings/settings-form.tsx";
import { Button } from "../ui/button.tsx";
import { reportFailure } from "../ui/toasts.tsx";
import { diagnosticsCommands } from "./commands.ts";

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
