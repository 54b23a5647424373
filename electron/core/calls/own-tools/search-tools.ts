import type { OwnTool } from "./own-tool.ts";

export const searchToolsTool: OwnTool = {
  definition: {
    name: "search_tools",
    description: "Finds tools by what they do or by name, and returns their definitions.",
    inputSchema: {
      type: "object",
      properties: { query: { type: "string", description: "Keywords for one task, or a tool's name" } },
      required: ["query"],
    },
  },
  reason: "It reads only the tools' definitions.",
  async run({ arguments: { query }, toolbox, budget }) {
    return { text: (await toolbox().indexed()).describe(String(query), budget), source: null };
  },
};
