import type { ReactNode } from "react";
import { TOOL_MODES, type ToolMode } from "../../../shared/context.ts";
import { request } from "../../bridge/request.ts";
import { Field } from "../field.tsx";
import { Select } from "../select.tsx";
import { reportFailure } from "../toasts.tsx";

const MODE_LABELS: Record<ToolMode, string> = {
  auto: "Search when there are many",
  all: "Always send all",
  search: "Always search",
};

export function ToolModeField({ mode, hint }: { mode: ToolMode; hint: string }): ReactNode {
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
