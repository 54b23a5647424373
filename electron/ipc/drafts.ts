import type { Preview } from "../../shared/drafts.ts";
import { previewContent } from "../core/context/excerpt.ts";
import type { Host } from "../core/host.ts";
import { fileContent, type LocalFile } from "../core/media/local-file.ts";
import type { Handlers } from "./handlers.ts";

export function draftHandlers({ store, models }: Host): Handlers<"drafts"> {
  async function previewFile(file: LocalFile): Promise<Preview & { mimeType: string }> {
    const { content, mimeType, problems } = fileContent(file);
    const preview = await previewContent(content, models.contextWindow(null));
    return { ...preview, mimeType, problems: [...problems, ...preview.problems] };
  }

  return {
    "drafts.restore": () => store.drafts.restore(),
    "drafts.save": ({ drafts }) => store.drafts.save(drafts),
    "drafts.addFile": async ({ name, bytes }) => {
      const { content, ...estimate } = await previewFile({ name, bytes });
      return { ...estimate, id: store.drafts.addFile(name, bytes), name, size: bytes.length };
    },
    "drafts.previewFile": ({ id }) => previewFile(store.drafts.file(id)),
  };
}
