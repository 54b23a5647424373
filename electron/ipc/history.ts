import type { Host } from "../core/host.ts";
import { chatJson, exportChat } from "../core/chats/export/export.ts";
import { savePieces } from "../core/chats/export/pieces.ts";
import { pickFile, pickSavePath } from "../shell/file-picker.ts";
import type { Handlers } from "./handlers.ts";

function fileName(title: string, extension: string): string {
  const words = title.match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["chat"];
  return `${[...words.join("-")].slice(0, 60).join("")}.${extension}`;
}

export function historyHandlers(host: Host): Handlers<"history"> {
  const { store, conversations, housekeeping } = host;
  return {
    "history.edit": (request) => conversations.branches.edit(request),
    "history.retry": (request) => conversations.branches.retry(request),
    "history.switch": (request) => conversations.branches.switchTo(request),
    "history.rename": ({ chatId, title }) => store.chats.rename(chatId, title),
    "history.pin": ({ chatId, isPinned }) => store.chats.pin(chatId, isPinned),
    "history.delete": ({ chatId }) => housekeeping.deleteChat(chatId),
    "history.restore": ({ chatId }) => housekeeping.restoreChat(chatId),
    "history.settlePins": ({ chatId, keep }) => {
      store.chats.settleImportedPins(chatId, keep);
      void conversations.attachments.watchPins(chatId);
    },
    "history.search": ({ query, limit }) => store.search.everywhere(query, { limit }),
    "history.find": ({ chatId, text }) => store.search.inChat(chatId, text),
    "history.export": async ({ chatId, format }) => {
      const path = await pickSavePath(fileName(store.chats.get(chatId).title, format === "json" ? "json" : "md"));
      if (!path) return;
      const { toMarkdown } = await import("../core/chats/export/markdown.ts");
      await savePieces(path, format === "json" ? chatJson(store, chatId) : toMarkdown(exportChat(store, chatId)));
    },
    "history.import": async () => {
      const path = await pickFile("Exported chats", ["json"]);
      return path && (await import("../core/chats/export/import-chat.ts")).importChat(host, path);
    },
  };
}
