import { type Api, apiOf } from "../../electron/core/api/api.ts";
import { createHost as createParts, type Host as Parts, type Ports } from "../../electron/core/host.ts";

/** The core as a front end drives it, with its parts open to inspection. */
export type Host = Parts & { api: Api };

export function createHost(ports: Ports): Host {
  const parts = createParts(ports);
  return { ...parts, api: apiOf(parts) };
}
