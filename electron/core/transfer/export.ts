import type { Message, Part } from "../../../shared/chat.ts";
import { visibleJson } from "../../../shared/hidden-characters.ts";
import { contentText } from "../context/content-text.ts";
import type { Store } from "../store/store.ts";
import type { ChatFile } from "./chat-file.ts";

export function exportChat(store: Store, chatId: string): ChatFile {
  const { importedPins, ...chat } = store.chats.get(chatId);
  const all = store.messages.all(chatId).map(({ turnId, prefixId, ...message }) => message);
  const calls = store.calls.ofChat(chatId).map(({ turnId, fingerprint, owner, taskId, ...call }) => call);
  const current = new Set<string | null>(store.messages.branch(chatId).map(({ id }) => id));
  const contents = store.contents.listIn(chatId);
  return {
    format: "foyer-chat",
    version: 1,
    ...chat,
    pins: [...chat.pins, ...importedPins],
    sources: store.sources.of(chatId),
    messages: all.filter(({ id }) => current.has(id)),
    calls: calls.filter(({ messageId }) => current.has(messageId)),
    otherMessages: all.filter(({ id }) => !current.has(id)),
    otherCalls: calls.filter(({ messageId }) => !current.has(messageId)),
    order: all.map(({ id }) => id),
    contents: Object.fromEntries(contents.map(({ id }) => [id, store.contents.get(id)])),
    contentSources: Object.fromEntries(contents.map(({ id, source }) => [id, source])),
  };
}

/** The fence is longer than any run of backticks inside, so the text cannot close it. */
function fenced(text: string, language = ""): string {
  const longest = (text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

function inline(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[\\`*[\]<>&#]|(?<![a-z0-9])_|_(?![a-z0-9])/gi, "\\$&");
}

export function toMarkdown({ title, messages, calls, contents }: ChatFile): string {
  const callsById = new Map(calls.map((call) => [call.id, call]));
  const stored = (id: string | undefined): string[] => {
    const content = contents[id ?? ""];
    return content ? [fenced(contentText(content))] : [];
  };
  const sections = (part: Part, role: Message["role"]): string[] => {
    if (part.type === "text") return [role === "user" ? fenced(part.text) : part.text];
    if (part.type === "compaction")
      return part.isSummaryNew
        ? ["The model was sent this summary in place of earlier messages:", fenced(part.summary ?? "")]
        : ["Earlier results were no longer sent to the model."];
    if (part.type === "attachment")
      return [`Attached ${inline(`${part.name} from ${part.server}`)}:`, ...stored(part.content.id)];
    const call = part.type === "call" && callsById.get(part.callId);
    if (!call) return [];
    const outcome = `${call.status.replace("_", " ")}${call.problem?.message ? `. ${call.problem.message}` : ""}`;
    const heading = `Called ${inline(`${call.server ? `${call.server}/` : ""}${call.tool}: ${outcome}`)}`;
    return [heading, fenced(visibleJson(call.arguments), "json"), ...stored(call.result?.id)];
  };
  const body = messages.flatMap(({ role, model, parts }) => [
    `## ${role === "user" ? "You" : role === "note" ? "Foyer" : inline(model ?? "Assistant")}`,
    ...parts.flatMap((part) => sections(part, role)),
  ]);
  return [`# ${inline(title)}`, ...body].join("\n\n");
}
