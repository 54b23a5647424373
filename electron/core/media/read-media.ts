import type { Content, ContentBlock, ModelContent } from "../../../shared/content.ts";
import { mediaTypeOf } from "../base/media-type.ts";
import type { Reading } from "./read-in-worker.ts";

const MAX_IMAGES = 8;

export interface ReadMedia {
  /** The same content, with a `reading` on each file that has text or a problem. */
  content: Content;
  images: ModelContent[];
  /** What the model goes without. */
  problems: string[];
}

async function readBlock(block: ContentBlock, hasRoomForImage: boolean): Promise<Reading> {
  if (block.type !== "image" && block.type !== "resource") return {};
  const data = block.type === "image" ? block.data : block.blob;
  if (data === undefined || (block.type === "resource" && block.text !== undefined)) return {};
  const bytes = Buffer.from(data, "base64");
  const type = mediaTypeOf(bytes) ?? block.mimeType ?? "";
  const isPdf = /^application\/pdf\b/i.test(type);
  if (!isPdf && block.type !== "image" && !/^image\//i.test(type))
    return { problem: "The model is told only the type and size of this file." };
  if (!isPdf && !hasRoomForImage) return { problem: `Only the first ${MAX_IMAGES} images are sent.` };
  return (await import("./read-in-worker.ts")).readInWorker({ kind: isPdf ? "pdf" : "image", bytes });
}

/** Turns the files in some content into what a model takes: scaled images, and the text of PDFs. */
export async function readMedia(content: Content): Promise<ReadMedia> {
  const blocks: ContentBlock[] = [];
  const images: ModelContent[] = [];
  const problems = new Set<string>();
  for (const block of content.blocks) {
    const { image, text, problem } = await readBlock(block, images.length < MAX_IMAGES);
    if (image) images.push({ type: "image", ...image });
    if (problem) problems.add(problem);
    const reading = [problem && `[${problem}]`, text].filter(Boolean).join("\n");
    blocks.push(reading && (block.type === "image" || block.type === "resource") ? { ...block, reading } : block);
  }
  return { content: { ...content, blocks }, images, problems: [...problems] };
}
