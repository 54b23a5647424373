import type { Content, ContentBlock } from "../../shared/content.ts";
import { plural } from "../ui/format.ts";

const MODEL_IMAGE = /^image\/(png|jpeg|gif|webp)\b/i;

export interface Cost {
  /** Images are counted apart, because each model prices them in its own way. */
  size: string;
  /** Whether it holds a file, such as a PDF, of which the model learns only the type and size. */
  hasUnreadFile: boolean;
}

function fileTypes(blocks: ContentBlock[]): string[] {
  return blocks.flatMap((block) => (block.type === "resource" && block.blob ? [block.mimeType ?? ""] : []));
}

export function costOf({ content, tokens }: { content: Content; tokens: number }): Cost {
  const files = fileTypes(content.blocks);
  const images = files.filter((type) => MODEL_IMAGE.test(type)).length;
  return {
    size: plural(tokens, "token") + (images > 0 ? ` and ${plural(images, "image")}` : ""),
    hasUnreadFile: files.length > images,
  };
}
