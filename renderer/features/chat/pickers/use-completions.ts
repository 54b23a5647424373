import { useCallback } from "react";
import type { Request } from "../../../../shared/ipc.ts";
import { request } from "../../../bridge/request.ts";
import { type Loaded, useLoaded } from "../../../bridge/use-loaded.ts";
import { useDebounced } from "../../../ui/use-debounced.ts";

const TYPING_PAUSE_MS = 120;

export type CompletionSource = Pick<Request<"completions.get">, "server" | "of">;

/** The server's suggestions for one value, asked for when typing pauses. `source` must keep its identity. */
export function useCompletions(
  source: CompletionSource,
  argument: string,
  typed: Record<string, string>,
  isWanted: boolean,
): Loaded<string[]> {
  const values = useDebounced(typed, TYPING_PAUSE_MS);
  const load = useCallback(
    async () => [...new Set(await request("completions.get", { ...source, argument, values }))],
    [source, argument, values],
  );
  return useLoaded(isWanted ? load : null);
}
