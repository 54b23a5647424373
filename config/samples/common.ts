import type { CallToolResult } from "@modelcontextprotocol/server";

export const READ_ONLY = { readOnlyHint: true, openWorldHint: false };

export function textReply(text: string): CallToolResult {
  return { content: [{ type: "text", text }] };
}

/** Whether every word of the query occurs in the text, in any order and any case. */
export function matchesWords(text: string, query: string): boolean {
  const lowered = text.toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => lowered.includes(word));
}
