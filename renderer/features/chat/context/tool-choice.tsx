import { Pin } from "lucide-react";
import type { ReactNode } from "react";
import { TOOL_MODES, type ToolMode } from "../../../../shared/context.ts";
import { plural } from "../../../../shared/format.ts";
import { request } from "../../../bridge/request.ts";
import { useSettings } from "../../../state/settings.ts";
import { IconButton } from "../../../ui/button.tsx";
import { Field } from "../../../ui/field.tsx";
import { Select } from "../../../ui/select.tsx";
import { reportFailure } from "../../../ui/toasts.tsx";
import { useReading } from "./store.ts";

const MODE_LABELS: Record<ToolMode, string> = {
  auto: "Search when there are many",
  all: "Always send all",
  search: "Always search",
};

/** The list runs ahead of the core, or the second of two quick clicks would undo the first. */
export function setPinned(address: string, isPinned: boolean): void {
  const before = useSettings.getState().pinnedTools;
  const others = before.filter((it) => it !== address);
  const pinnedTools = isPinned ? [...others, address] : others;
  useSettings.setState({ pinnedTools });
  request("settings.update", { pinnedTools }).catch((error) => {
    useSettings.setState({ pinnedTools: before });
    reportFailure(error);
  });
}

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

export function ToolModeField({ hint }: { hint: string }): ReactNode {
  const mode = useSettings((state) => state.toolMode);
  return (
    <Field label="How the model gets tools" hint={hint}>
      {(control) => (
        <Select
          {...control}
          value={mode}
          options={TOOL_MODES.map((it) => [it, MODE_LABELS[it]])}
          onChange={(toolMode) => request("settings.update", { toolMode }).catch(reportFailure)}
        />
      )}
    </Field>
  );
}

export function SearchNotice(): ReactNode {
  const use = useReading((state) => state.use);
  if (!use?.searchesTools) return null;
  return (
    <p className="hint" role="status">
      The model searches among {plural(use.toolCount, "tool")}. Only pinned ones are sent in full.
    </p>
  );
}
