import { previewContent } from "../core/context/excerpt.ts";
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
      return previewContent(content, models.contextWindow(null));
    },
    "resources.expand": async ({ uriTemplate, values }) =>
      (await import("../core/mcp/catalogue/items.ts")).expandTemplate(uriTemplate, values),
    "prompts.list": () => servers.prompts(),
    "prompts.get": (request) => conversations.attachments.previewPrompt(request),
    "completions.get": async (request) => (await servers.get(request.server).ready()).library.completions(request),
  };
}
