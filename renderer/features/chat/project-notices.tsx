import { FolderX } from "lucide-react";
import type { ReactNode } from "react";
import type { Chat } from "../../../shared/chat.ts";
import { providerOf } from "../../../shared/reach.ts";
import { showProjectDialog } from "../../state/projects.ts";
import type { Reach } from "../../state/reach.ts";
import { admitsModel } from "../../state/settings.ts";
import { Button } from "../../ui/button.tsx";
import { Callout } from "../../ui/callout.tsx";
import { MODEL_MENU_ID } from "../../ui/models/model-menu.tsx";

/** A null `chat` has not begun. */
export function GoneNotice({ chat, project }: { chat: Chat | null; project: string }): ReactNode {
  const move = (
    <Button variant="primary" onClick={() => showProjectDialog({ kind: "choose", chat })}>
      {chat ? "Move…" : "Choose a project…"}
    </Button>
  );
  return (
    <Callout tone="warning" icon={FolderX} role="status" title={`The project “${project}” is gone`} actions={move}>
      {chat ? "You can read this chat. Move it to go on with it." : "Choose where this message goes. It is kept."}
    </Callout>
  );
}

/** Said before a message is sent, because the default model is often not one that a project admits. */
export function ProviderNotice({ reach: { limit, chosenModel, defaultModel } }: { reach: Reach }): ReactNode {
  const model = chosenModel ?? defaultModel;
  if (!limit || !model || admitsModel(limit, model)) return null;
  if (limit.length === 0) {
    return (
      <Callout tone="warning" role="status" title="No provider may see this chat">
        The limits of the projects that it has been in leave none.
      </Callout>
    );
  }
  const choose = <Button popoverTarget={MODEL_MENU_ID}>Choose a model</Button>;
  return (
    <Callout
      tone="warning"
      role="status"
      title={`The provider ${providerOf(model)} may not see this chat`}
      actions={choose}
    >
      It is limited to {limit.join(", ")}.
    </Callout>
  );
}
