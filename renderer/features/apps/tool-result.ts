import type { McpUiToolResultNotification } from "@modelcontextprotocol/ext-apps/app-bridge";
import type { Content, ContentBlock } from "../../../shared/content.ts";
import { isJsonObject, replaceAll } from "../../../shared/json.ts";
import { isExactNumber, isWhole, numberText, toDouble } from "../../../shared/numbers.ts";

export type ToolResult = McpUiToolResultNotification["params"];

/** A block that Foyer did not understand is left out, because a view's SDK would refuse the whole result for it. */
function protocolBlocks(block: ContentBlock): ToolResult["content"] {
  if (block.type === "unknown") return [];
  if (block.type !== "resource") return [block];
  const { uri, mimeType, text, blob = "" } = block;
  return [{ type: "resource", resource: text === undefined ? { uri, mimeType, blob } : { uri, mimeType, text } }];
}

/** A view has only doubles. A long id reaches it as text, since a rounded one would name another record. */
export function forApp<T>(value: T): T {
  return replaceAll(value, (it) => (isExactNumber(it) ? (isWhole(it) ? numberText(it) : toDouble(it)) : undefined));
}

/** Stored content, back in the shape in which the server sent it. */
export function toolResultOf({ blocks, structured, meta }: Content, isError: boolean): ToolResult {
  return forApp({
    content: blocks.flatMap(protocolBlocks),
    ...(structured !== undefined && { structuredContent: structured }),
    ...(isJsonObject(meta) && { _meta: meta }),
    ...(isError && { isError }),
  });
}
