import type { Tool } from "../../../shared/server.ts";
import { startOf } from "./excerpt.ts";

const AROUND_MATCH = 200;
const ROOM_FOR_NOTICE = 200;

export const readResultTool: Tool = {
  name: "read_result",
  description: "Reads more of a result or attachment that was shortened.",
  inputSchema: {
    type: "object",
    properties: {
      id: { type: "string", description: "The id in the notice" },
      find: { type: "string", description: "Show only lines that hold this text, ignoring case" },
      offset: { type: "integer", minimum: 0, description: "The character to start from" },
    },
    required: ["id"],
  },
};

function page(text: string, offset: number, room: number): string {
  const shown = startOf(text.slice(offset, offset + room + 1), room);
  const end = offset + shown.length;
  return `${shown}\n[${end < text.length ? `Up to character ${end} of ${text.length}. Read on with offset: ${end}.` : "The end."}]`;
}

function matches(text: string, find: string, offset: number, room: number): string {
  const pattern = new RegExp(RegExp.escape(find), "giu");
  pattern.lastIndex = offset;
  const lines: string[] = [];
  let used = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    // One line may be megabytes of JSON, so only the match's surroundings are looked at.
    const before =
      text
        .slice(Math.max(0, match.index - AROUND_MATCH), match.index)
        .split("\n")
        .at(-1) ?? "";
    const after = text.slice(pattern.lastIndex, pattern.lastIndex + AROUND_MATCH).split("\n")[0] ?? "";
    const line = startOf(`offset ${match.index - before.length}: ${before}${match[0]}${after}`, room);
    used += Buffer.byteLength(line) + 1;
    if (used > room + 1) return `${lines.join("\n")}\n[There are more matches. Search on with offset: ${match.index}.]`;
    lines.push(line);
    pattern.lastIndex += after.length;
  }
  return lines.length > 0 ? lines.join("\n") : "[No line holds that text.]";
}

/** Answers `read_result` within `budget` bytes. */
export function readResult(
  text: string,
  { find, offset = 0 }: { find?: string; offset?: number },
  budget: number,
): string {
  const room = budget - ROOM_FOR_NOTICE;
  return find ? matches(text, find, offset, room) : page(text, offset, room);
}
