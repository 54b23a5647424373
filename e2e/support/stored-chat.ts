import { newCall } from "../../electron/core/calls/call.ts";
import { prepareContent } from "../../electron/core/context/excerpt.ts";
import type { Store } from "../../electron/core/store/store.ts";
import type { Content } from "../../shared/content.ts";
import type { JsonObject } from "../../shared/json.ts";

export function logOf(characters: number): Content {
  const line = 'worker-7 took 12 ms for "GET /orders/{id}" at the café\n';
  return { blocks: [{ type: "text", text: line.repeat(Math.ceil(characters / line.length)) }] };
}

/** Stores a chat with one answered call for each result, without a model or a server. */
export async function storeChat(store: Store, results: Iterable<Content>, values: JsonObject = {}): Promise<string> {
  const chatId = store.chats.create("Logs");
  store.turns.begin(chatId);
  for (const content of results) {
    const { ref, stored } = await prepareContent(content, "box", 1_000);
    const message = store.messages.draft(store.turns.current(chatId), "assistant");
    const call = newCall({
      chatId,
      origin: { kind: "model", messageId: message.id },
      target: { kind: "server", server: "box" },
      tool: "read",
      arguments: values,
    });
    const part = { type: "call", callId: call.id, name: "box__read", providerCallId: call.id } as const;
    store.transaction(() => {
      store.messages.save({ ...message, status: "complete", parts: [part] });
      store.contents.add(chatId, stored);
      store.calls.add({ ...call, status: "succeeded", result: ref, startedAt: 1, finishedAt: 2 });
    });
  }
  store.turns.setStatus(chatId, "done");
  return chatId;
}
