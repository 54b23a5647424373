import { Wrench } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import type { Switch } from "../../../../shared/chat.ts";
import { request } from "../../../bridge/request.ts";
import { useConversation } from "../../../state/conversation.ts";
import { updateDraft } from "../../../state/drafts.ts";
import { useReach } from "../../../state/reach.ts";
import { Button } from "../../../ui/button.tsx";
import { onDemand } from "../../../ui/on-demand.tsx";
import { wantContextUse } from "../context/store.ts";

const ChatTools = onDemand(async () => (await import("./chat-tools.tsx")).ChatTools);

/** Opens the switches for what this chat may use. */
export function ToolsButton({ chatId }: { chatId: string | null }): ReactNode {
  const id = useId();
  const [isOpen, setOpen] = useState(false);
  const { servers, switchedOff } = useReach();
  const isLoaded = useConversation(({ transcript }) => chatId === null || transcript !== null);
  if (servers.length === 0) return null;
  const offCount = switchedOff.filter(({ server }) => servers.some(({ name }) => name === server)).length;

  async function save(switchedOff: Switch[]): Promise<void> {
    if (chatId) await request("chat.setSwitchedOff", { chatId, switchedOff });
    else updateDraft(null, () => ({ switchedOff }));
  }

  return (
    <>
      <Button variant="quiet" className="tools-button" icon={Wrench} popoverTarget={id} disabled={!isLoaded}>
        Tools
        {offCount > 0 && (
          <span className="badge" data-tone="neutral">
            {offCount} off
          </span>
        )}
      </Button>
      <section
        id={id}
        popover="auto"
        className="floating tools-popover"
        aria-label="Tools in this chat"
        onBeforeToggle={({ newState }) => {
          setOpen(newState === "open");
          wantContextUse();
        }}
      >
        {isOpen && isLoaded && <ChatTools servers={servers} saved={switchedOff} onSave={save} />}
      </section>
    </>
  );
}
