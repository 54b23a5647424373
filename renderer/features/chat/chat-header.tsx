import { ChevronDown, Folder, FolderX, Settings2 } from "lucide-react";
import type { ReactNode } from "react";
import { request } from "../../bridge/request.ts";
import { useConversation, useNewChatModel } from "../../state/conversation.ts";
import { showProject, showView } from "../../state/navigation.ts";
import { showProjectDialog, useProjects } from "../../state/projects.ts";
import { type Reach, useReach } from "../../state/reach.ts";
import { useModelSources } from "../../state/settings.ts";
import { Button } from "../../ui/button.tsx";
import { focusComposer } from "../../ui/focus.ts";
import { ModelMenu } from "../../ui/models/model-menu.tsx";
import { reportFailure } from "../../ui/toasts.tsx";
import { ChatMenu } from "./list/chat-menu.tsx";

/** Leads to the project's page, or in a chat that has not begun, to the choice of a project. */
function ProjectCrumb({ reach: { project, gone }, isNew }: { reach: Reach; isNew: boolean }): ReactNode {
  const hasProjects = useProjects(({ projects }) => projects.length > 0);
  const name = project?.name ?? gone;
  if (name === null && !(isNew && hasProjects)) return null;
  return (
    <Button
      variant="quiet"
      className="crumb"
      icon={gone ? FolderX : Folder}
      aria-label={`Project: ${name ?? "No project"}`}
      aria-haspopup={isNew ? "dialog" : undefined}
      onClick={() => (isNew ? showProjectDialog({ kind: "choose", chat: null }) : showProject(name))}
    >
      <bdi className="truncate">{name ?? "No project"}</bdi>
      {isNew && <ChevronDown />}
    </Button>
  );
}

export function ChatHeader({ children }: { children: ReactNode }): ReactNode {
  const chatId = useConversation((state) => state.chatId);
  const chat = useConversation((state) => state.transcript?.chat);
  const reach = useReach();
  const sources = useModelSources(reach.limit, reach.defaultModel);

  function choose(model: string | null): void {
    if (chatId) request("chat.setModel", { chatId, model }).catch(reportFailure);
    else useNewChatModel.setState({ model });
    focusComposer();
  }

  return (
    <header className="view-header chat-header">
      <ProjectCrumb reach={reach} isNew={chatId === null} />
      <h1 className="truncate" dir="auto">
        {chatId ? (chat?.title ?? "Chat") : "New chat"}
      </h1>
      {chat && <ChatMenu chat={chat} label="Chat actions" />}
      {children}
      {!reach.gone && (
        <ModelMenu
          label="Model for this chat"
          variant="quiet"
          chosen={reach.chosenModel}
          sources={sources}
          offersDefault
          onChoose={choose}
          footer={
            <>
              {reach.limit?.length ? <p className="hint">Only {reach.limit.join(", ")} may see this chat.</p> : null}
              <button type="button" className="nav-item" onClick={() => showView("settings")}>
                <Settings2 />
                Manage providers
              </button>
            </>
          }
        />
      )}
    </header>
  );
}
