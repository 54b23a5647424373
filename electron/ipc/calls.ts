import { writeFile } from "node:fs/promises";
import { partsOf } from "../../shared/content-parts.ts";
import type { Host } from "../core/host.ts";
import { pickSavePath } from "../shell/file-picker.ts";
import type { Handlers } from "./handlers.ts";

export function callHandlers({ store, conversations, handCalls }: Host): Handlers<"call" | "content"> {
  return {
    "call.review": ({ callId }) => conversations.review(callId),
    "call.saveDraft": ({ callId, draft }) => conversations.saveDraft(callId, draft),
    "call.decide": ({ callId, decision }) => conversations.decide(callId, decision),
    "call.start": async (request) => (await handCalls.start(request.server, request.tool, request.arguments)).call,
    "call.cancel": ({ callId }) => handCalls.halt(callId, "stop"),
    "content.get": ({ id }) => store.contents.get(id),
    "content.picture": ({ id }) => {
      const image = store.contents
        .excerpts([id])
        .get(id)
        ?.find((part) => part.type === "image");
      return image ? `data:${image.mimeType};base64,${image.data}` : null;
    },
    "content.json": ({ id }) => store.contents.json(id),
    "content.save": async ({ id, position }) => {
      const part = partsOf(store.contents.get(id))[position];
      if (!part) throw new Error("This content has no such part.");
      const path = await pickSavePath(part.fileName);
      if (path) await writeFile(path, "text" in part ? part.text : Buffer.from(part.base64, "base64"));
      return path;
    },
  };
}
