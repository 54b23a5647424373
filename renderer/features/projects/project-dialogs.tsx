import type { ReactNode } from "react";
import { type ProjectDialog, showProjectDialog } from "../../state/projects.ts";
import { MoveDialog } from "./move-dialog.tsx";
import { ProjectChooser } from "./project-chooser.tsx";
import { EditProject, NewProject, ProjectFromChat } from "./project-form.tsx";

const close = (): void => showProjectDialog(null);

/** What any part of the window may ask for with `showProjectDialog`. */
export function ProjectDialogs({ dialog }: { dialog: ProjectDialog }): ReactNode {
  switch (dialog.kind) {
    case "new":
      return <NewProject name={dialog.name} onClose={close} />;
    case "edit":
      return <EditProject project={dialog.project} onClose={close} />;
    case "fromChat":
      return <ProjectFromChat chat={dialog.chat} onClose={close} />;
    case "choose":
      return <ProjectChooser chat={dialog.chat} onClose={close} />;
    case "move":
      return <MoveDialog chat={dialog.chat} to={dialog.to} onClose={close} />;
  }
}
