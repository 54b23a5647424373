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
  const renaming = useChatActions((state) => state.renaming);
  const isSearching = useSearch((state) => state.isSearching);
  return (
    <div className="frame-dialog">
      {renaming && <RenameDialog chat={renaming} />}
      {isSearching && <SearchDialog />}
    </div>
  );
}

export function UndoNotices(): ReactNode {
  const deleted = useChatActions((state) => state.deleted);
  return (
    <div aria-live="polite">
      {deleted.map((chat) => (
        <div key={chat.id} className="row inset toast-undo">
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
