import type { ReactNode } from "react";
import { request } from "../../bridge/request.ts";
import { useModelSources } from "../../state/settings.ts";
import { ModelMenu } from "../../ui/models/model-menu.tsx";
import { reportFailure } from "../../ui/toasts.tsx";

function choose(model: string | null): void {
  if (model) request("settings.update", { model }).catch(reportFailure);
}

export function DefaultModel(): ReactNode {
  const sources = useModelSources();
  return (
    <section className="row">
      <div className="form-card-text">
        <h2>Default model</h2>
        <p className="muted">For every chat that has not chosen its own.</p>
      </div>
      <ModelMenu
        label="Default model"
        sources={sources}
        chosen={sources.defaultModel}
        offersDefault={false}
        onChoose={choose}
      />
    </section>
  );
}
