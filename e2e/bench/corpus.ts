import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { ServerTool } from "../../electron/core/mcp/connection/servers.ts";
import type { Tool } from "../../shared/server.ts";

export interface SearchTask {
  searches: string[];
  tools: string[];
}

/** `path` is a JSON file that maps server names to their tools, or a folder that holds one as catalogue.json. */
export function readCatalogue(path: string): ServerTool[] {
  const file = statSync(path).isDirectory() ? join(path, "catalogue.json") : path;
  const servers: Record<string, Tool[] | { tools: Tool[] }> = JSON.parse(readFileSync(file, "utf8"));
  return Object.entries(servers).flatMap(([server, listed]) =>
    ("tools" in listed ? listed.tools : listed).map((tool) => ({
      server,
      definition: { ...tool, description: tool.description ?? "" },
    })),
  );
}

export function readTasks(folder: string): SearchTask[] {
  return JSON.parse(readFileSync(join(folder, "tasks.json"), "utf8"));
}
