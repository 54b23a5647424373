// Foyer's core in a process of its own, with a user who allows every call of one chat and continues it after a crash.
// Usage: script-host.ts HOME. It ends when its parent disconnects.
import { flushCompileCache } from "node:module";
import { createHost } from "../support/core.ts";

const { api, store } = createHost({ home: process.argv[2] ?? "", frontEnd: "command", openLink: async () => {} });
process.on("disconnect", () => process.exit());

const send = async (chatId: string | null): Promise<string> =>
  (await api.chats.send({ chatId, text: "Go", attachments: [] })).id;
const chatId = store.chats.list()[0]?.id ?? (await send(null));
for (;;) {
  await api.chats.paused(chatId);
  // Node would write it only at a clean exit, and it halves the next start.
  flushCompileCache();
  const { status, error } = store.chats.get(chatId);
  if (error && error.kind !== "interrupted") throw new Error(`A turn failed: ${error.message}`);
  const waiting = api.calls.nextWaitingIn(chatId);
  if (waiting) await api.calls.decide(waiting.id, { action: "allow", scope: "once" });
  else if (status === "done") await send(chatId);
  else api.chats.resume(chatId);
}
