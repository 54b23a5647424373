import type { McpUiToolResultNotification } from "@modelcontextprotocol/ext-apps/app-bridge";
import type { Content, ContentBlock } from "../../shared/content.ts";
import { isJsonObject } from "../../shared/json.ts";

export type ToolResult = McpUiToolResultNotification["params"];

/** A block that Foyer did not understand is left out, because a view's SDK would refuse the whole result for it. */
function protocolBlocks(block: ContentBlock): ToolResult["content"] {
  if (block.type === "unknown") return [];
  if (block.type !== "resource") return [block];
  const { uri, mimeType, text, blob = "" } = block;
  return [{ type: "resource", resource: text === undefined ? { uri, mimeType, blob } : { uri, mimeType, text } }];
}

/** Stored content, back in the shape in which the server sent it. */
export function toolResultOf({ blocks, structured, meta }: Content, isError: boolean): ToolResult {
  return {
    content: blocks.flatMap(protocolBlocks),
    ...(structured !== undefined && { structuredContent: structured }),
    ...(isJsonObject(meta) && { _meta: meta }),
    ...(isError && { isError }),
  };
}
