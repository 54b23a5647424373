import { Download, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { BuiltinModel } from "../../../../shared/builtin.ts";
import { formatBytes } from "../../../../shared/format.ts";
import { request } from "../../../bridge/request.ts";
import { Button } from "../../../ui/button.tsx";
import { InlineError } from "../../../ui/callout.tsx";
import { RemoveButton } from "../../../ui/remove-button.tsx";
import { reportFailure } from "../../../ui/toasts.tsx";
import { download, makeDefault } from "./builtin-actions.ts";

function formatSize(bytes: number): string {
  return bytes < 1e9 ? formatBytes(bytes) : `${(bytes / 1e9).toFixed(1)} GB`;
}

function Progress({ model, bytes }: { model: BuiltinModel; bytes: number }): ReactNode {
  const isRunning = model.state.status === "downloading";
  const amount = `${formatSize(bytes)} of ${formatSize(model.bytes)}`;
  const words = isRunning ? (bytes < model.bytes ? amount : "Checking the file…") : `Paused at ${amount}`;
  return (
    <div className="row builtin-progress" data-tone={isRunning ? "accent" : "neutral"}>
      <progress aria-label={`Download of ${model.name}`} value={bytes} max={model.bytes} />
      <span className="hint">{words}</span>
    </div>
  );
}

function nextStep({ id, state }: BuiltinModel): { label: string; icon?: LucideIcon; take(): Promise<unknown> } {
  if (state.status === "downloading") return { label: "Cancel", take: () => request("builtin.cancel", { id }) };
  if (state.status === "ready") return { label: "Use", take: () => makeDefault(id) };
  const label = state.status === "partial" && state.bytes > 0 ? "Resume" : "Download";
  return { label, icon: Download, take: () => download(id) };
}

/** One button through every state, so that it keeps the focus. A double click must not cancel what it began. */
function NextStepButton({ model }: { model: BuiltinModel }): ReactNode {
  const { label, icon, take } = nextStep(model);
  return (
    <Button
      icon={icon}
      variant={icon && model.isRecommended ? "primary" : "plain"}
      onClick={(event) => event.detail < 2 && take().catch(reportFailure)}
    >
      {label}
    </Button>
  );
}

export function BuiltinRow({ model, isDefault }: { model: BuiltinModel; isDefault: boolean }): ReactNode {
  const { id, name, state } = model;
  const isReady = state.status === "ready";
  const isRemovable = isReady || (state.status === "partial" && state.bytes > 0);
  return (
    <fieldset className="stack form-card-row builtin-model" aria-label={name}>
      <div className="row">
        <div className="form-card-text">
          <div className="row">
            <strong>{name}</strong>
            {(isDefault || model.isRecommended) && (
              <span className="badge" data-tone="accent">
                {isDefault ? "Default" : "Recommended"}
              </span>
            )}
          </div>
          <p className="hint">{model.description}</p>
          <p className="hint">
            {formatSize(model.bytes)} {isReady ? "on disk" : "download"} ·{" "}
            <span className="toned" data-tone={model.fitsMemory ? "neutral" : "warning"}>
              Needs {formatSize(model.memoryBytes)} of memory
              {model.fitsMemory ? "" : ", too much for this computer"}
            </span>
          </p>
        </div>
        {isRemovable && (
          <RemoveButton
            name={name}
            consequence="What was downloaded is deleted. You can download it again."
            onRemove={() => request("builtin.remove", { id })}
          />
        )}
        {!(isReady && isDefault) && <NextStepButton model={model} />}
      </div>
      {(state.status === "downloading" || (state.status === "partial" && state.bytes > 0)) && (
        <Progress model={model} bytes={state.bytes} />
      )}
      {state.status === "partial" && <InlineError error={state.error} />}
    </fieldset>
  );
}
