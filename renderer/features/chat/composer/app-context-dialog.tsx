import type { ReactNode } from "react";
import type { ViewContext } from "../../../../shared/drafts.ts";
import { ContentView } from "../../../ui/content/content-view.tsx";
import { Modal } from "../../../ui/modal.tsx";

export function ViewContextDialog({ context, onClose }: { context: ViewContext; onClose(): void }): ReactNode {
  return (
    <Modal title={context.label} subtitle="A view added this. It goes with your next message." onClose={onClose}>
      <div className="stack modal-body">
        <ContentView content={{ blocks: [{ type: "text", text: context.text }] }} />
      </div>
    </Modal>
  );
}
