import { Pin } from "lucide-react";
import type { ReactNode } from "react";
import type { Chat } from "../../../../shared/chat.ts";
import { revealHidden } from "../../../../shared/hidden-characters.ts";
import { request } from "../../../bridge/request.ts";
import { Button } from "../../../ui/button.tsx";
import { Callout } from "../../../ui/callout.tsx";
import { reportFailure } from "../../../ui/toasts.tsx";

export function ImportedPins({ chat: { id, importedPins } }: { chat: Chat }): ReactNode {
  if (importedPins.length === 0) return null;
  const settle = (keep: boolean): unknown => request("history.settlePins", { chatId: id, keep }).catch(reportFailure);
  return (
    <Callout
      tone="neutral"
      icon={Pin}
      title="This imported chat had pinned resources"
      actions={
        <>
          <Button onClick={() => settle(true)}>Keep the pins</Button>
          <Button onClick={() => settle(false)}>Drop them</Button>
        </>
      }
    >
      <p>If you keep them, Foyer reads them from your servers and sends them to the model.</p>
      <p className="wrap">{importedPins.map(({ server, uri }) => revealHidden(`${server}: ${uri}`)).join("\n")}</p>
    </Callout>
  );
}
