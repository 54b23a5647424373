import type { Server } from "../../../../shared/server.ts";

const PROGRAMS = "(docker|kubectl|podman|ssh|wsl)";
/** After the first word, a path such as /etc/ssh is a folder to serve. */
const CONFINED = new RegExp(`(^\\S*[/\\\\]|^|\\s)${PROGRAMS}(\\s|$)|\\b${PROGRAMS}\\.exe\\b`);
const BRIDGE = /(^|[\s/\\])(mcp-proxy|mcp-remote|supergateway)(\.exe|@\S*)?(\s|$)/;

/** Whether a path means to the server what it means to Foyer. It does not in a container, or behind a bridge. */
export function sharesFiles({ transport, target }: Pick<Server, "transport" | "target">): boolean {
  return transport === "stdio" && !CONFINED.test(target) && !BRIDGE.test(target);
}
