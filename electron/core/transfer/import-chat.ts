import type { Call } from "../../../shared/call.ts";
import type { Part } from "../../../shared/chat.ts";
import type { ContentRef } from "../../../shared/content.ts";
import { messageOf } from "../../../shared/errors.ts";
import { IMPORTED } from "../../../shared/trust.ts";
import { type PreparedContent, prepareContent, resultBudget } from "../context/excerpt.ts";
import type { Host } from "../host.ts";
import { newId } from "../store/database.ts";
import { type ChatFile, readChatFile } from "./chat-file.ts";
import { checkLinks } from "./check-links.ts";

type Services = Pick<Host, "store" | "models">;

/** Nothing from a file is left in a state from which it could be sent or followed. */
function ended({ status }: Pick<Call, "status">): Partial<Call> {
  if (status === "awaiting_approval" || status === "approved")
    return {
      status: "cancelled",
      problem: { kind: "cancelled", message: "It had not been sent when the chat was exported." },
    };
  if (status === "running" || status === "in_task")
    return {
      status: "outcome_unknown",
      problem: { kind: "interrupted", message: "It was running when the chat was exported." },
    };
  return {};
}

/** Each use of some content, with the server that the use names. */
function usesOfContent(file: ChatFile): { id: string | undefined; server: string | null }[] {
  const parts = [...file.messages, ...file.otherMessages].flatMap((message) => message.parts);
  const sent = [...file.calls, ...file.otherCalls].filter((call) => call.result || call.startedAt !== null);
  return [
    ...parts.flatMap((part) => (part.type === "attachment" ? [{ id: part.content.id, server: part.server }] : [])),
    ...sent.map(({ result, server }) => ({ id: result?.id, server })),
  ];
}

/** Previews, flags and what the model is sent are worked out again, so that they cannot differ from what is shown. */
async function prepareContents({ store, models }: Services, file: ChatFile): Promise<Map<string, PreparedContent>> {
  const budget = resultBudget(models.contextWindow(file.model));
  const servers = new Map(usesOfContent(file).map(({ id, server }) => [id, server]));
  const prepared = new Map<string, PreparedContent>();
  for (const [id, content] of Object.entries(file.contents)) {
    const claimed = Object.hasOwn(file.contentSources, id) ? file.contentSources[id] : null;
    // Summaries and earlier calls name content by its id, so that is kept where it is free.
    const ownId = store.contents.has(id) ? newId() : id;
    prepared.set(id, await prepareContent(content, servers.get(id) ?? claimed ?? null, budget, ownId));
  }
  return prepared;
}

async function add(services: Services, file: ChatFile): Promise<string> {
  const { store } = services;
  const messages = checkLinks(file);
  const contents = await prepareContents(services, file);
  const calls = [...file.calls, ...file.otherCalls];
  const ids = new Map([...messages, ...calls].map(({ id }) => [id, newId()]));
  const own = (id: string | null): string | null => ids.get(id ?? "") ?? null;
  const ownContent = (ref: ContentRef): ContentRef => (contents.get(ref.id) as PreparedContent).ref;
  const ownPart = (part: Part): Part => {
    if (part.type === "call") return { ...part, callId: own(part.callId) as string };
    if (part.type === "attachment") return { ...part, content: ownContent(part.content) };
    if (part.type !== "compaction") return part;
    return { ...part, clearedThrough: own(part.clearedThrough), summarisedThrough: own(part.summarisedThrough) };
  };
  const named = [...usesOfContent(file).map(({ server }) => server), ...Object.values(file.contentSources)];
  // A file can put any server's name on any text, so it is a source of its own as well.
  const sources = new Set([IMPORTED, ...file.sources, ...named, ...calls.flatMap((call) => call.sources)]);

  return store.transaction(() => {
    const chatId = store.chats.create(file.title);
    const turnId = store.turns.begin(chatId, file.notices);
    store.chats.adopt(chatId, file);
    for (const source of sources) if (source !== null) store.sources.add(chatId, source);
    for (const { stored } of contents.values()) store.contents.add(chatId, stored);
    for (const message of messages)
      store.messages.addAside({
        ...message,
        id: own(message.id) as string,
        chatId,
        parentId: own(message.parentId),
        turnId,
        prefixId: null,
        status: message.status === "streaming" ? "incomplete" : message.status,
        parts: message.parts.map(ownPart),
      });
    store.tree.moveHead(chatId, own(file.messages.at(-1)?.id ?? null));
    for (const call of calls)
      store.calls.add({
        ...call,
        ...ended(call),
        id: own(call.id) as string,
        chatId,
        turnId: null,
        messageId: own(call.messageId),
        originCallId: own(call.originCallId),
        result: call.result && ownContent(call.result),
        fingerprint: null,
        owner: null,
        taskId: null,
        importedAt: Date.now(),
      });
    const isCutShort = file.status === "running" || file.status === "needs_approval";
    store.turns.setStatus(chatId, isCutShort ? "stopped" : file.status, file.error);
    return chatId;
  });
}

/** Adds an exported chat as a new one, whole or not at all. Returns its id. */
export async function importChat(services: Services, path: string): Promise<string> {
  try {
    return await add(services, readChatFile(path));
  } catch (error) {
    throw new Error(`Cannot import ${path}: ${messageOf(error)}`);
  }
}
