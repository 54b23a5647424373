import type { ReactNode } from "react";
import type { Resource } from "../../../../shared/catalogue.ts";
import { revealHidden } from "../../../../shared/hidden-characters.ts";
import { ServerModal } from "../pickers/server-modal.tsx";
import { ResourcePreview } from "./resource-preview.tsx";

interface ResourceDialogProps {
  resource: Resource;
  actions?: ReactNode;
  onClose(): void;
}

export function ResourceDialog({ resource, actions, onClose }: ResourceDialogProps): ReactNode {
  const { name, server, uri } = resource;
  return (
    <ServerModal server={server} title={revealHidden(name)} address={uri} onClose={onClose}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable from the keyboard */}
      <section className="stack modal-body" aria-label="Preview" tabIndex={0}>
        <ResourcePreview resource={resource} />
      </section>
      {actions && <div className="row modal-actions">{actions}</div>}
    </ServerModal>
  );
}
