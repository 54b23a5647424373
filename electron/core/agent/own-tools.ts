import type { PreparedContent } from "../context/excerpt.ts";
import { prepareContent, resultBudget } from "../context/excerpt.ts";
import { QueryError } from "../context/json-query.ts";
import { type ResultQuery, readResult } from "../context/read-result.ts";
import { searchToolsTool, Toolbox } from "../context/toolbox.ts";
import type { StoredCall } from "../store/calls.ts";
import type { StoredMessage } from "../store/messages.ts";
import { InvalidArguments } from "./arguments.ts";
import type { Services } from "./services.ts";

export function toolboxOf({ store, servers }: Services, chatId: string): Toolbox {
  return Toolbox.of(servers.catalogue(store.chats.get(chatId).switchedOff).tools);
}

export function textForModel(
  { models }: Services,
  { model }: StoredMessage,
  text: string,
  source: string | null = null,
): Promise<PreparedContent> {
  return prepareContent({ blocks: [{ type: "text", text }] }, source, resultBudget(models.contextWindow(model)));
}

/** Answers `search_tools` and `read_result`. Neither reaches a server, so neither needs approval. */
export async function answerOwnTool(
  services: Services,
  answer: StoredMessage,
  call: StoredCall,
): Promise<{ content: PreparedContent; reason: string }> {
  const { store, models } = services;
  const budget = resultBudget(models.contextWindow(answer.model));
  if (call.tool === searchToolsTool.name) {
    const text = toolboxOf(services, answer.chatId).describe(String(call.arguments.query), budget);
    return { content: await textForModel(services, answer, text), reason: "It reads only the tools' definitions." };
  }
  const id = String(call.arguments.id);
  const original = store.contents.findIn(answer.chatId, id);
  if (!original) throw new InvalidArguments("This chat has no result with that id.");
  try {
    const text = readResult(store.contents.get(id), call.arguments as ResultQuery, budget);
    return {
      content: await textForModel(services, answer, text, original.source),
      reason: "It reads only what this chat already holds.",
    };
  } catch (error) {
    throw error instanceof QueryError ? new InvalidArguments(error.message) : error;
  }
}
