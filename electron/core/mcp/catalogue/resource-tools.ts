import type { JsonObject } from "../../../../shared/json.ts";
import type { Tool } from "../../../../shared/server.ts";
import type { ResourcesAndPrompts } from "./resources-and-prompts.ts";

/** Added to a server whose entry lets the model read its resources, so that each read takes the usual approval. */
export const resourceTools: Tool[] = [
  {
    name: "list_resources",
    description: "Lists this server's resources and the templates of their addresses.",
    inputSchema: { type: "object", properties: {} },
    readsResources: true,
  },
  {
    name: "read_resource",
    description: "Reads one of this server's resources.",
    inputSchema: { type: "object", properties: { uri: { type: "string" } }, required: ["uri"] },
    readsResources: true,
  },
];

export async function runResourceTool(
  server: ResourcesAndPrompts,
  tool: Tool,
  { uri }: JsonObject,
): Promise<JsonObject> {
  if (tool.name === "read_resource") {
    const { contents } = await server.readRawResource(String(uri));
    return { content: [contents ?? []].flat().map((resource) => ({ type: "resource", resource })) };
  }
  const items = [...(await server.resources()), ...(await server.templates())];
  const lines = items.map((item) =>
    `${"uri" in item ? item.uri : item.uriTemplate}: ${item.name}. ${item.description ?? ""}`.trim(),
  );
  return { content: [{ type: "text", text: lines.join("\n") }] };
}
