import { Pin } from "lucide-react";
import type { ReactNode } from "react";
import { plural } from "../../../../shared/format.ts";
import { setPinned, useSettings } from "../../../state/settings.ts";
import { IconButton } from "../../../ui/button.tsx";
import { useContextUse } from "./store.ts";

export function PinToolButton({ server, tool }: { server: string; tool: string }): ReactNode {
  const address = `${server}/${tool}`;
  const isPinned = useSettings((state) => state.pinnedTools.includes(address));
  return (
    <IconButton
      className="push pin-button"
      icon={Pin}
      label={`Pin ${server} ${tool}`}
      title="A pinned tool is sent in every chat, even when the model searches for the others"
      aria-pressed={isPinned}
      onClick={() => setPinned(address, !isPinned)}
    />
  );
}

export function SearchNotice(): ReactNode {
  const use = useContextUse((state) => state.use);
  if (!use?.searchesTools) return null;
  return (
    <p className="hint" role="status">
      The model searches among {plural(use.toolCount, "tool")}. Only pinned ones are sent in full.
    </p>
  );
}
