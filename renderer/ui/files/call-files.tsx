import type { ReactNode } from "react";
import { InlineError } from "../callout.tsx";
import { onDemand } from "../on-demand.tsx";
import { useChangeSets } from "./use-change-sets.ts";

export const ChangedFilesOnDemand = onDemand(async () => (await import("./changed-files.tsx")).ChangedFiles);

/** What a call that was made by hand has changed. */
export function CallFiles({ callId }: { callId: string }): ReactNode {
  const { sets, error } = useChangeSets(callId);
  return sets[0] ? <ChangedFilesOnDemand files={sets[0].files} /> : <InlineError error={error} />;
}
