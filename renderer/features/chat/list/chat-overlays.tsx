import type { ReactNode } from "react";
import { Button } from "../../../ui/button.tsx";
import { onDemand } from "../../../ui/on-demand.tsx";
import { reportFailure } from "../../../ui/toasts.tsx";
import { useSearch } from "../search/store.ts";
import { undoDelete, useChatActions } from "./actions.ts";

const RenameDialog = onDemand(async () => (await import("./rename-dialog.tsx")).RenameDialog);
const SearchDialog = onDemand(async () => (await import("../search/search-dialog.tsx")).SearchDialog);

/** What can appear over any view, even while the sidebar is folded. */
export function ChatOverlays(): ReactNode {
  const { renaming, deleted } = useChatActions();
  const isSearching = useSearch((state) => state.isSearching);
  return (
    <div className="chat-overlays stack" aria-live="polite">
      {renaming && <RenameDialog chat={renaming} />}
      {isSearching && <SearchDialog />}
      {deleted.map((chat) => (
        <div key={chat.id} className="row floating undo">
          <span className="truncate">
            Deleted <bdi>{chat.title}</bdi>
          </span>
          <Button className="push" onClick={() => undoDelete(chat).catch(reportFailure)}>
            Undo
          </Button>
        </div>
      ))}
    </div>
  );
}
