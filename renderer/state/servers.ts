import { create } from "zustand";
import type { Server, ServersOverview } from "../../shared/server.ts";

export const useServers = create<ServersOverview>(() => ({ path: "", problem: null, servers: [] }));

export function isDown({ state }: Server): boolean {
  return state.status === "failed" || state.status === "needs_login";
}
