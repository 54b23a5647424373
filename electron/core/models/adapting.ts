import { isJsonObject } from "../../../shared/json.ts";
import { type Model, ModelError, type ModelMessage, type ModelTool } from "./model.ts";
import { type AdaptedSchema, adaptSchema } from "./schemas/adapt.ts";
import type { Dialect } from "./schemas/dialects.ts";

/** Half of a surrogate pair anywhere, even in a key or a tool's description, makes a provider refuse the request. */
function wellFormed<T>(value: T): T {
  if (typeof value === "string") return value.toWellFormed() as T;
  if (Array.isArray(value)) return value.map(wellFormed) as T;
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key.toWellFormed(), wellFormed(item)])) as T;
}

function adaptTool({ name, inputSchema }: ModelTool, dialect: Dialect): AdaptedSchema {
  const adapted = adaptSchema(inputSchema, dialect);
  if (!("fault" in adapted)) return adapted;
  // Such tools are withheld when a turn begins, so the provider's type has changed since.
  throw new ModelError("setup", `The schema of ${name} ${adapted.fault}. Continue to go on without that tool.`);
}

/** Speaks a provider's dialect to `model`, so that the rest of Foyer sees only tools' own schemas and arguments. */
export function adapting(model: Model, dialect: Dialect): Model {
  return {
    async *step(request, signal) {
      const adapted = new Map(request.tools.map((tool) => [tool.name, adaptTool(tool, dialect)]));
      const tools = request.tools.map((tool) => ({ ...tool, inputSchema: adapted.get(tool.name)?.schema ?? {} }));
      const messages = request.messages.map((message): ModelMessage => {
        if (message.role !== "assistant") return message;
        const parts = message.parts.map((part) =>
          part.type === "call"
            ? { ...part, arguments: adapted.get(part.name)?.forward(part.arguments) ?? part.arguments }
            : part,
        );
        return { ...message, parts };
      });
      for await (const event of model.step(wellFormed({ ...request, tools, messages }), signal)) {
        yield event.type === "call"
          ? { ...event, input: adapted.get(event.name)?.restore(event.input) ?? event.input }
          : event;
      }
    },
  };
}
