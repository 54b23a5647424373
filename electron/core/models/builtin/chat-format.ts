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
  functions: ChatModelFunctions;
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

// Recognising a template takes half a second, and a process only ever holds one model.
const templates = new Map<boolean, ChatWrapper>();

function templateOf(model: LlamaModel, mayReason: boolean): ChatWrapper {
  const template =
    templates.get(mayReason) ??
    resolveChatWrapper(model, {
      warningLogs: false,
      customWrapperSettings: mayReason ? {} : { qwen: { thoughts: "discourage" } },
    });
  templates.set(mayReason, template);
  return template;
}

export function chatFormat(model: LlamaModel, { tools, reasoningEffort }: ModelRequest): ChatFormat {
  const template = templateOf(model, reasoningEffort !== "none");
  if (tools.length === 0) return { wrapper: template, functions: {} };
  const functionsWith = (schemaOf: (tool: ModelTool) => GbnfJsonSchema): ChatModelFunctions =>
    Object.fromEntries(tools.map((tool) => [tool.name, { description: tool.description, params: schemaOf(tool) }]));

  // The library uses one schema for both the prompt and the grammar, but the grammar's is long and says less.
  const availableFunctions = functionsWith((tool) => shownSchema(template, tool));
  const wrapper: ChatWrapper = Object.create(template);
  wrapper.generateContextState = (options) => template.generateContextState({ ...options, availableFunctions });
  return { wrapper, functions: functionsWith(({ inputSchema }) => grammarSchema(inputSchema)) };
}
