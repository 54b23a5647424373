import {
  type ChatModelFunctions,
  type ChatWrapper,
  type GbnfJsonSchema,
  type LlamaModel,
  resolveChatWrapper,
} from "node-llama-cpp";
import type { ModelRequest, ModelTool } from "../model.ts";
import { grammarSchema } from "./grammar-schema.ts";

export interface ChatFormat {
  /** Writes a chat in the model's own template. */
  wrapper: ChatWrapper;
  /** What the grammar holds calls to. */
  functions: ChatModelFunctions | undefined;
}

/** The tool's own schema, unless the template cannot write it. */
function shownSchema(wrapper: ChatWrapper, { name, inputSchema }: ModelTool): GbnfJsonSchema {
  const { $schema: _, ...schema } = inputSchema;
  const params = schema as GbnfJsonSchema;
  try {
    wrapper.generateContextState({
      chatHistory: [{ type: "user", text: "?" }],
      availableFunctions: { [name]: { params } },
    });
    return params;
  } catch {
    return { type: "object", additionalProperties: true };
  }
}

export function chatFormat(model: LlamaModel, { tools, reasoningEffort }: ModelRequest): ChatFormat {
  const wrapper = resolveChatWrapper(model, {
    warningLogs: false,
    customWrapperSettings: reasoningEffort === "none" ? { qwen: { thoughts: "discourage" } } : {},
  });
  if (tools.length === 0) return { wrapper, functions: undefined };
  const functionsWith = (schemaOf: (tool: ModelTool) => GbnfJsonSchema): ChatModelFunctions =>
    Object.fromEntries(tools.map((tool) => [tool.name, { description: tool.description, params: schemaOf(tool) }]));

  // The library uses one schema for both the prompt and the grammar, but the grammar's is long and says less.
  const availableFunctions = functionsWith((tool) => shownSchema(wrapper, tool));
  const render = wrapper.generateContextState.bind(wrapper);
  wrapper.generateContextState = (options) => render({ ...options, availableFunctions });
  return { wrapper, functions: functionsWith(({ inputSchema }) => grammarSchema(inputSchema)) };
}
