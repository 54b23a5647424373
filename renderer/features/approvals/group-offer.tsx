import { Link2 } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { revealHidden } from "../../../shared/hidden-characters.ts";
import { describeSources } from "../../../shared/rule-text.ts";
import { Button } from "../../ui/button.tsx";
import { focusComposerIfLost } from "../../ui/focus.ts";
import { onDemand } from "../../ui/on-demand.tsx";
import { ensureSaved } from "./drafts.ts";
import type { Reviewed } from "./use-reviews.ts";

const GroupDialog = onDemand(async () => (await import("../../ui/trust/group-dialog.tsx")).GroupDialog);

const MOST_NAMES = 4;

function invitation(members: string[]): string {
  if (members.length === 1) return `Let ${describeSources(members)} read without asking`;
  return `Let ${members.length > MOST_NAMES ? `${members.length} servers` : describeSources(members)} work together`;
}

/** One decision in place of many, offered once for all of a chat's cards, and only when it would spare prompts. */
export function GroupOffer({ cards }: { cards: Reviewed[] }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  // The button that the dialog would give the focus back to may be gone.
  useEffect(() => (isOpen ? focusComposerIfLost : undefined), [isOpen]);
  const groups = cards.flatMap(({ review }) => review?.group ?? []);
  const members = [...new Set(groups.flatMap((group) => group.members))];
  const chatId = cards[0]?.call.chatId;
  if (!chatId) return null;
  return (
    <>
      {groups.length > 0 && (
        <div className="row group-offer">
          <Link2 />
          <p>
            <strong>{revealHidden(invitation(members))}.</strong> <span className="muted">Then only changes ask.</span>
          </p>
          <Button className="push decision" onClick={() => setOpen(true)}>
            Decide once…
          </Button>
        </div>
      )}
      {isOpen && (
        <GroupDialog
          chatId={chatId}
          adding={groups.flatMap(({ adding }) => adding)}
          beforeConfirm={() => ensureSaved(cards.map(({ call }) => call.id))}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}
