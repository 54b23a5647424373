import { contentText } from "../core/context/content-text.ts";
import { resultBudget } from "../core/context/excerpt.ts";
import { BYTES_PER_TOKEN } from "../core/context/tokens.ts";
import type { Host } from "../core/host.ts";
import type { Handlers } from "./handlers.ts";

export function libraryHandlers({
  servers,
  models,
  conversations,
}: Host): Handlers<"resources" | "prompts" | "completions"> {
  return {
    "resources.list": () => servers.resources(),
    "resources.preview": async ({ server, uri }) => {
      const content = await (await servers.get(server).ready()).library.read(uri);
      const bytes = Buffer.byteLength(contentText(content));
      return {
        content,
        tokens: Math.ceil(bytes / BYTES_PER_TOKEN),
        shortened: bytes > resultBudget(models.contextWindow(null)),
      };
    },
    "resources.expand": async ({ uriTemplate, values }) =>
      (await import("../core/mcp/library-items.ts")).expandTemplate(uriTemplate, values),
    "prompts.list": () => servers.prompts(),
    "prompts.get": (request) => conversations.attachments.previewPrompt(request),
    "completions.get": async (request) => (await servers.get(request.server).ready()).library.completions(request),
  };
}
