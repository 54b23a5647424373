import { useCallback } from "react";
import type { ChangeSet } from "../../../shared/file-changes.ts";
import { useEventCount } from "../../bridge/events.ts";
import { request } from "../../bridge/request.ts";
import { useLoaded } from "../../bridge/use-loaded.ts";

const REASONS = ["files", "chat", "branch", "changed_elsewhere"] as const;

/** Of a chat, or of a call that was made by hand, kept up to date. */
export function useChangeSets(ownerId: string): { sets: ChangeSet[]; error: string | null } {
  const version = useEventCount(REASONS);
  const load = useCallback(
    async () => ({ ownerId, sets: await request("files.list", { ownerId }) }),
    [ownerId, version],
  );
  const loaded = useLoaded(load);
  return {
    sets: loaded.status === "ready" && loaded.value.ownerId === ownerId ? loaded.value.sets : [],
    error: loaded.status === "failed" ? `The changed files could not be listed: ${loaded.error}` : null,
  };
}
