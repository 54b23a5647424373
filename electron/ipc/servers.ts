import { sampleEdits } from "../core/config/samples.ts";
import type { Host } from "../core/host.ts";
import type { Handlers } from "./handlers.ts";

export function serverHandlers({ servers, files }: Host): Handlers<"servers" | "resources"> {
  return {
    "servers.tools": ({ server }) => servers.get(server).tools,
    "servers.restart": ({ server }) => servers.get(server).restart(),
    "servers.addSamples": () => files.servers.edit(sampleEdits),
    "resources.list": () => servers.resources(),
  };
}
