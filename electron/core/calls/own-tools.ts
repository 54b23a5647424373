import { LRUCache } from "lru-cache";
import type { Content } from "../../../shared/content.ts";
import { rounded } from "../../../shared/json.ts";
import { type PreparedContent, prepareContent } from "../context/excerpt.ts";
import { QueryError } from "../context/json-query.ts";
import { type ResultQuery, readResult } from "../context/read-result.ts";
import { searchToolsTool, Toolbox } from "../context/toolbox.ts";
import type { StoredCall } from "../store/calls.ts";
import type { Services } from "../agent/services.ts";
import { InvalidArguments } from "./arguments.ts";

/** A model often reads one large result several times in a row, and parsing it is slow. */
const lastRead = new LRUCache<string, Content>({ max: 1, ttl: 60_000, ttlAutopurge: true });

/** Answers `search_tools` and `read_result`. Neither reaches a server, so neither needs approval. */
export async function answerOwnTool(
  services: Services,
  call: StoredCall,
  budget: number,
): Promise<{ call: StoredCall; content: PreparedContent }> {
  const isSearch = call.tool === searchToolsTool.name;
  const content = await (isSearch ? searchTools : readStored)(services, call, budget);
  const reason = isSearch ? "It reads only the tools' definitions." : "It reads only what this chat already holds.";
  return {
    call: { ...call, status: "succeeded", decidedBy: "foyer", reason, result: content.ref, finishedAt: Date.now() },
    content,
  };
}

async function searchTools(services: Services, call: StoredCall, budget: number): Promise<PreparedContent> {
  const toolbox = await toolboxOf(services, call.chatId ?? "").indexed();
  return textForModel(toolbox.describe(String(call.arguments.query), budget), budget);
}

function readStored({ store }: Services, call: StoredCall, budget: number): Promise<PreparedContent> {
  const id = String(call.arguments.id);
  const original = store.contents.findIn(call.chatId ?? "", id);
  if (!original) throw new InvalidArguments("This chat has no result with that id.");
  const whole = lastRead.get(id) ?? store.contents.get(id);
  lastRead.set(id, whole);
  try {
    return textForModel(readResult(whole, rounded(call.arguments) as ResultQuery, budget), budget, original.source);
  } catch (error) {
    throw error instanceof QueryError ? new InvalidArguments(error.message) : error;
  }
}

export function toolboxOf({ store, servers }: Services, chatId: string): Toolbox {
  return Toolbox.of(servers.catalogue(store.chats.get(chatId).switchedOff).tools);
}

export function textForModel(text: string, budget: number, source: string | null = null): Promise<PreparedContent> {
  return prepareContent({ blocks: [{ type: "text", text }] }, source, budget);
}
