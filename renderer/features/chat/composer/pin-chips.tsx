import { Pin as PinIcon, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Pin } from "../../../../shared/chat.ts";
import { request } from "../../../bridge/request.ts";
import { useConversation } from "../../../state/conversation.ts";
import { resourceKey } from "../../../state/resources.ts";
import { IconButton } from "../../../ui/button.tsx";
import { focusComposer } from "../../../ui/focus.ts";
import { reportFailure } from "../../../ui/toasts.tsx";
import { ResourceDialog } from "../pickers/lazy.ts";
import { Chip } from "./chip.tsx";

export function PinChips({ chatId }: { chatId: string }): ReactNode {
  const pins = useConversation((state) => state.transcript?.chat.pins);
  if (!pins?.length) return null;

  function unpin({ server, uri }: Pin): void {
    request("chat.setPinned", { chatId, server, uri, isPinned: false }).catch(reportFailure);
    focusComposer();
  }

  return (
    <ul className="plain-list row composer-chips" aria-label="Pinned resources">
      {pins.map((pin) => (
        <Chip
          key={resourceKey(pin)}
          icon={PinIcon}
          name={pin.name}
          {...(pin.sent === null ? { note: "Changed · goes with your next message" } : { server: pin.server })}
          tone={pin.sent === null ? "accent" : "neutral"}
          tooltip={`${pin.uri} is pinned: it is sent again whenever it changes`}
          dialog={(close) => <ResourceDialog resource={pin} onClose={close} />}
        >
          <IconButton icon={X} label={`Unpin ${pin.name}`} onClick={() => unpin(pin)} />
        </Chip>
      ))}
    </ul>
  );
}
