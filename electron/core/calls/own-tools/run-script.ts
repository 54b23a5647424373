import { SCRIPT_TOOL } from "../../../../shared/call.ts";
import type { OwnTool } from "./own-tool.ts";

/** It has no `run`, since a script can outlast its process. `Scripts` takes it on, a stretch at a time. */
export const runScriptTool: Omit<OwnTool, "run"> = {
  definition: {
    name: SCRIPT_TOOL,
    description: [
      "Runs JavaScript, to call tools in a loop or pass data between them without retyping it. You see only what it returns or logs. It has only:",
      'await call("SERVER__TOOL", args) gives {id, text, json}, or throws',
      "await read(id) gives the same for a stored result",
      "await sql(query, {table: id}) gives rows",
      "Make independent calls with Promise.all. Long integers are BigInts.",
    ].join("\n"),
    inputSchema: {
      type: "object",
      properties: { code: { type: "string", description: "The body of an async function" } },
      required: ["code"],
    },
  },
  reason: "Each call that it makes is ruled on by itself.",
};
