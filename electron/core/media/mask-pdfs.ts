import type { Content, ContentBlock } from "../../../shared/content.ts";
import type { Masker } from "../base/masker.ts";
import { mediaTypeOf } from "../base/media-type.ts";
import { readMedia } from "./read-media.ts";

async function maskPdf(block: ContentBlock, masker: Masker): Promise<ContentBlock> {
  if (block.type !== "resource" || !block.blob) return block;
  const type = mediaTypeOf(Buffer.from(block.blob.slice(0, 64), "base64")) ?? block.mimeType ?? "";
  if (!/^application\/pdf\b/i.test(type)) return block;
  const [read] = (await readMedia({ blocks: [block] })).content.blocks;
  const text = (read?.type === "resource" && read.reading) || "";
  const masked = masker.mask(text);
  return masked === text ? block : { type: "resource", uri: block.uri, mimeType: "text/plain", text: masked };
}

/** A key cannot be taken out of a PDF, so of one that holds a key only the masked text is kept. */
export async function maskPdfs(content: Content, masker: Masker): Promise<Content> {
  if (masker.isEmpty) return content;
  const blocks: ContentBlock[] = [];
  for (const block of content.blocks) blocks.push(await maskPdf(block, masker));
  return { ...content, blocks };
}
