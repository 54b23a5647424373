import type { Host } from "../core/host.ts";
import { auditJson } from "../core/chats/export/export.ts";
import { savePieces } from "../core/chats/export/pieces.ts";
import { pickSavePath } from "../shell/file-picker.ts";
import type { Handlers } from "./handlers.ts";

export function trustHandlers({ trust, config, store, conversations }: Host): Handlers<"trust" | "audit"> {
  return {
    "trust.review": ({ callId }) => conversations.review(callId),
    "trust.changes": () => trust.changes(),
    "trust.accept": ({ ids }) => {
      trust.accept(ids);
      conversations.releaseWaiting();
    },
    "trust.editRules": (change) => {
      config.editRules(change);
      conversations.releaseWaiting();
    },
    "trust.readOnlyRules": ({ server }) => trust.readOnlyRules(server),
    "audit.list": (query) => store.calls.audit(query),
    "audit.export": async ({ search }) => {
      const path = await pickSavePath("foyer-audit.json");
      if (path) await savePieces(path, auditJson(store, search));
      return path;
    },
  };
}
