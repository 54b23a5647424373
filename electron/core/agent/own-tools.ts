import { LRUCache } from "lru-cache";
import type { Content } from "../../../shared/content.ts";
import type { PreparedContent } from "../context/excerpt.ts";
import { prepareContent } from "../context/excerpt.ts";
import { QueryError } from "../context/json-query.ts";
import { type ResultQuery, readResult } from "../context/read-result.ts";
import { searchToolsTool, Toolbox } from "../context/toolbox.ts";
import type { StoredCall } from "../store/calls.ts";
import { InvalidArguments } from "./arguments.ts";
import type { Services } from "./services.ts";

export function toolboxOf({ store, servers }: Services, chatId: string): Toolbox {
  return Toolbox.of(servers.catalogue(store.chats.get(chatId).switchedOff).tools);
}

/** A model often reads one large result several times in a row, and parsing it is slow. */
const lastRead = new LRUCache<string, Content>({ max: 1, ttl: 60_000, ttlAutopurge: true });

export function textForModel(text: string, budget: number, source: string | null = null): Promise<PreparedContent> {
  return prepareContent({ blocks: [{ type: "text", text }] }, source, budget);
}

/** Answers `search_tools` and `read_result`. Neither reaches a server, so neither needs approval. */
export async function answerOwnTool(
  services: Services,
  call: StoredCall,
  budget: number,
): Promise<{ content: PreparedContent; reason: string }> {
  const { contents } = services.store;
  const chatId = call.chatId ?? "";
  if (call.tool === searchToolsTool.name) {
    const text = (await toolboxOf(services, chatId).indexed()).describe(String(call.arguments.query), budget);
    return { content: await textForModel(text, budget), reason: "It reads only the tools' definitions." };
  }
  const id = String(call.arguments.id);
  const original = contents.findIn(chatId, id);
  if (!original) throw new InvalidArguments("This chat has no result with that id.");
  const whole = lastRead.get(id) ?? contents.get(id);
  lastRead.set(id, whole);
  try {
    const text = readResult(whole, call.arguments as ResultQuery, budget);
    return {
      content: await textForModel(text, budget, original.source),
      reason: "It reads only what this chat already holds.",
    };
  } catch (error) {
    throw error instanceof QueryError ? new InvalidArguments(error.message) : error;
  }
}
