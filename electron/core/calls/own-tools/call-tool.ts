import type { JsonObject } from "../../../../shared/json.ts";
import { isJsonObject } from "../../../../shared/json.ts";
import type { Tool } from "../../../../shared/server.ts";
import { InvalidArguments, parseArguments } from "../arguments.ts";

/** It is never run: a call to it is a call to the tool that it names. */
export const callToolTool: Tool = {
  name: "call_tool",
  description: "Calls a tool whose definition search_tools has returned.",
  inputSchema: {
    type: "object",
    properties: {
      name: { type: "string", description: "The tool's name, as SERVER__TOOL" },
      arguments: { type: "object", additionalProperties: true, description: "They must fit its inputSchema" },
    },
    required: ["name", "arguments"],
  },
};

/** Some models can only write a free-form object as JSON text. */
export function namedCall({ name, arguments: values = null }: JsonObject): { name: string; values: JsonObject } {
  const inner = typeof values === "string" ? parseArguments(values) : (values ?? {});
  if (typeof name !== "string" || !isJsonObject(inner))
    throw new InvalidArguments('call_tool takes a tool\'s "name", and its "arguments" as an object.');
  return { name, values: inner };
}
