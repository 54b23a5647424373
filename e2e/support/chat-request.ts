export interface ChatMessage {
  role: "system" | "developer" | "user" | "assistant" | "tool";
  content?: string | { type: string; text?: string; image_url?: { url: string } }[] | null;
  tool_calls?: { id: string; type: "function"; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

export interface ChatRequest {
  model: string;
  messages: ChatMessage[];
  tools?: { type: "function"; function: { name: string; description?: string; parameters?: object } }[];
  stream?: boolean;
  [option: string]: unknown;
}

const TOOL_NAME = /^[a-zA-Z_][a-zA-Z0-9_-]{0,62}$/;
const MOST_TOOLS = 128;

/** A message's text, whether it came as a string or as parts. */
export function textOf({ content }: ChatMessage): string {
  return Array.isArray(content) ? content.map((part) => part.text ?? "").join("\n") : (content ?? "");
}

const LABEL = /^\[id: "(\w+)".*\]\n/;

function toolTexts(request: ChatRequest | undefined): string[] {
  return (request?.messages ?? []).filter(({ role }) => role === "tool").map(textOf);
}

/** What a request tells the model of each call, oldest first, without the line that gives its result's id. */
export function resultsIn(request: ChatRequest | undefined): string[] {
  return toolTexts(request).map((text) => text.replace(LABEL, ""));
}

/** The ids of the results in a request, oldest first. */
export function resultIdsIn(request: ChatRequest | undefined): string[] {
  return toolTexts(request).flatMap((text) => LABEL.exec(text)?.[1] ?? []);
}

function toolsFault(tools: ChatRequest["tools"]): string | undefined {
  if (tools === undefined) return;
  if (tools.length === 0) return "`tools` is an empty array.";
  if (tools.length > MOST_TOOLS) return `${tools.length} tools were sent, and the limit is ${MOST_TOOLS}.`;
  const names = tools.map((tool) => tool.function.name);
  const illegal = names.find((name) => !TOOL_NAME.test(name));
  if (illegal !== undefined) return `The tool name "${illegal}" does not match ${TOOL_NAME}.`;
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated !== undefined) return `The tool name "${repeated}" is used twice.`;
}

function contentFault(message: ChatMessage): string | undefined {
  const text = textOf(message);
  if (!text.isWellFormed()) return "holds half of a surrogate pair";
  if (Array.isArray(message.content) && message.content.length > 0) {
    return message.content.some((part) => part.type === "text" && !part.text) ? "has an empty text part" : undefined;
  }
  if (text === "" && !message.tool_calls?.length) return "is empty";
}

function historyFault(messages: ChatMessage[]): string | undefined {
  const seen = new Set<string>();
  const unanswered = new Set<string>();
  const missingResult = () => `The tool call "${[...unanswered][0]}" is not followed by its result.`;
  for (const [index, message] of messages.entries()) {
    const fault = contentFault(message);
    if (fault) return `messages[${index}] (${message.role}) ${fault}.`;
    if (message.role === "tool") {
      if (unanswered.delete(message.tool_call_id ?? "")) continue;
      return `messages[${index}] is a result for "${message.tool_call_id}", but no such call awaits one.`;
    }
    if (unanswered.size > 0) return missingResult();
    for (const { id } of message.tool_calls ?? []) {
      if (seen.has(id)) return `The tool call id "${id}" is used twice.`;
      seen.add(id);
      unanswered.add(id);
    }
  }
  if (unanswered.size > 0) return missingResult();
}

/** Why a real provider would refuse this request, if it would. */
export function faultIn({ messages, tools }: ChatRequest): string | undefined {
  if (!Array.isArray(messages) || messages.length === 0) return "`messages` is missing or empty.";
  return toolsFault(tools) ?? historyFault(messages);
}
