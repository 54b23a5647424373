import { useCallback } from "react";
import type { Responses } from "../../shared/ipc.ts";
import type { Server } from "../../shared/server.ts";
import { request } from "../bridge/request.ts";
import { type Loaded, useLoaded } from "../bridge/use-loaded.ts";

export type ListedTool = Responses["servers.tools"][number];

/** Fetched again whenever the version changes. */
export function useTools({ name, toolsVersion }: Server): Loaded<ListedTool[]> {
  return useLoaded(useCallback(() => request("servers.tools", { server: name }), [name, toolsVersion]));
}
