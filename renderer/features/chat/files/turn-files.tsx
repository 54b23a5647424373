import { Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import type { Chat, Reverted } from "../../../../shared/chat.ts";
import { canRevert } from "../../../../shared/file-changes.ts";
import { plural } from "../../../../shared/format.ts";
import { revealHidden } from "../../../../shared/hidden-characters.ts";
import { InlineError } from "../../../ui/callout.tsx";
import { ChangedFilesOnDemand } from "../../../ui/files/call-files.tsx";
import { useChangeSets } from "../../../ui/files/use-change-sets.ts";

interface TurnFiles {
  /** Those of the turn that ended with this message. */
  after(messageId: string): ReactNode;
  /** Edit and retry put no file back, so what another branch changed stays in sight until it is reverted. */
  onOtherBranches: ReactNode;
}

export function useTurnFiles(chat: Chat): TurnFiles {
  const { sets, error } = useChangeSets(chat.id);
  const isRunning = chat.status === "running";
  const ended = Map.groupBy(sets, ({ afterMessageId, isUnderWay }) => (isUnderWay ? null : afterMessageId));
  const elsewhere = sets.flatMap(({ isOnOtherBranch, files }) => (isOnOtherBranch ? files.filter(canRevert) : []));
  return {
    after: (messageId) =>
      ended
        .get(messageId)
        ?.map(({ id, files }) => <ChangedFilesOnDemand key={id} files={files} isRunning={isRunning} />),
    onOtherBranches: (
      <>
        {elsewhere.length > 0 && !isRunning && <ChangedFilesOnDemand files={elsewhere} where="on another branch" />}
        <InlineError error={error} />
      </>
    ),
  };
}

export function RevertedNote({ part: { paths } }: { part: Reverted }): ReactNode {
  return (
    <p className="row hint" title={revealHidden(paths.join("\n"))}>
      <Undo2 />
      The model was told that you reverted {plural(paths.length, "file")}.
    </p>
  );
}
