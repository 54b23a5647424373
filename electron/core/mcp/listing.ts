import type { Client } from "@modelcontextprotocol/client";
import { isJsonObject, type Json, type JsonObject, nestsDeeperThan, optionalText } from "../../../shared/json.ts";
import type { Resource, Tool } from "../../../shared/server.ts";
import { SignInNeeded } from "./failure.ts";
import { NO_TIMEOUT } from "./handshake.ts";
import { headerFault } from "./header-annotations.ts";
import { MAX_NESTING, MAX_PAGES, MAX_RESOURCES, MAX_TOOLS, TOO_DEEP } from "./limits.ts";
import { payloadOf } from "./wire.ts";

const METHOD_NOT_FOUND = -32601;
const MAX_WARNINGS = 50;

async function listAll(
  client: Client,
  kind: "tools" | "resources",
  limit: number,
  signal: AbortSignal,
): Promise<Json[]> {
  let items: Json[] = [];
  const cursors = new Set<string | undefined>();
  for (let cursor: string | undefined; !cursors.has(cursor); ) {
    cursors.add(cursor);
    const request = { method: `${kind}/list`, params: cursor === undefined ? {} : { cursor } } as const;
    const page = payloadOf(await client.request(request, { signal, timeout: NO_TIMEOUT }));
    const found = page[kind] ?? [];
    if (!Array.isArray(found)) throw new Error(`"${kind}" in its answer is not a list.`);
    items = items.concat(found);
    if (items.length > limit) throw new Error(`It has more than the limit of ${limit} ${kind}.`);
    if (cursors.size > MAX_PAGES) throw new Error(`Its list has more than the limit of ${MAX_PAGES} pages.`);
    cursor = typeof page.nextCursor === "string" ? page.nextCursor : undefined;
  }
  return items;
}

export interface Catalogue {
  /** In the order of their names, whatever order the server used. */
  tools: Tool[];
  warnings: string[];
}

function repairedSchema(name: string, schema: Json | undefined, warnings: string[]): JsonObject {
  if (isJsonObject(schema)) return schema;
  warnings.push(`The tool "${name}" has no inputSchema, so it takes any arguments.`);
  return { type: "object" };
}

/** Repairs what it can, and sets aside a tool that it cannot use, with a warning. */
export function readTools(items: Json[], { mirrorsHeaders }: { mirrorsHeaders: boolean }): Catalogue {
  const tools = new Map<string, Tool>();
  const warnings: string[] = [];
  for (const item of items) {
    const name = isJsonObject(item) && optionalText(item.name);
    if (!name) {
      warnings.push("A tool without a name was set aside.");
      continue;
    }
    const fault = tools.has(name)
      ? "is listed twice; the first is used"
      : nestsDeeperThan(item, MAX_NESTING)
        ? `was set aside: it ${TOO_DEEP}`
        : mirrorsHeaders && headerFault(item.inputSchema);
    if (fault) {
      warnings.push(`The tool "${name}" ${fault}.`);
      continue;
    }
    const title = optionalText(item.title);
    tools.set(name, {
      name,
      ...(title && { title }),
      description: optionalText(item.description) ?? "",
      inputSchema: repairedSchema(name, item.inputSchema, warnings),
      ...(isJsonObject(item.outputSchema) && { outputSchema: item.outputSchema }),
      ...(isJsonObject(item.annotations) && { annotations: item.annotations }),
    });
  }
  const more = warnings.splice(MAX_WARNINGS).length;
  if (more > 0) warnings.push(`And ${more} more.`);
  return { tools: [...tools.values()].sort((a, b) => (a.name < b.name ? -1 : 1)), warnings };
}

export async function listTools(client: Client, signal: AbortSignal): Promise<Catalogue> {
  // Some servers have tools without declaring them, so all are asked, and only those that declared must answer.
  const isDeclared = Boolean(client.getServerCapabilities()?.tools);
  const patience = isDeclared ? signal : AbortSignal.any([signal, AbortSignal.timeout(2_000)]);
  const items = await listAll(client, "tools", MAX_TOOLS, patience).catch((error) => {
    if (isDeclared || signal.aborted || error instanceof SignInNeeded) throw error;
    return [];
  });
  return readTools(items, {
    mirrorsHeaders: Boolean(client.transport?.hasPerRequestStream) && client.getProtocolEra() === "modern",
  });
}

export async function listResources(client: Client, server: string, signal: AbortSignal): Promise<Resource[]> {
  if (!client.getServerCapabilities()?.resources) return [];
  const items = await listAll(client, "resources", MAX_RESOURCES, signal).catch((error) => {
    if (error.code !== METHOD_NOT_FOUND) throw error;
    return [];
  });
  const resources = new Map<string, Resource>();
  for (const item of items) {
    if (!isJsonObject(item)) continue;
    const uri = optionalText(item.uri);
    if (!uri || resources.has(uri)) continue;
    resources.set(uri, {
      server,
      uri,
      name: optionalText(item.title) ?? optionalText(item.name) ?? uri,
      description: optionalText(item.description),
      mimeType: optionalText(item.mimeType),
      size: typeof item.size === "number" ? item.size : undefined,
    });
  }
  return [...resources.values()];
}
