import type { Content } from "../../../shared/content.ts";
import type { ModelContent } from "../models/model.ts";

// Within every provider's limits.
const MAX_BASE64_LENGTH = 5_000_000;
const MAX_IMAGES = 8;

const SIGNATURES: [string, RegExp][] = [
  ["image/png", /^\x89PNG/],
  ["image/jpeg", /^\xff\xd8\xff/],
  ["image/gif", /^GIF8/],
  ["image/webp", /^RIFF.{4}WEBP/s],
];

/** The images that a provider will take. One that is mislabelled or too large would spoil every later request. */
export function imagesFor({ blocks }: Content): ModelContent[] {
  const images = blocks.flatMap((block): ModelContent[] => {
    const data = block.type === "image" ? block.data : block.type === "resource" ? block.blob : undefined;
    if (!data || data.length > MAX_BASE64_LENGTH) return [];
    const bytes = Buffer.from(data, "base64");
    const mimeType = SIGNATURES.find(([, signature]) => signature.test(bytes.toString("latin1", 0, 12)))?.[0];
    return mimeType ? [{ type: "image", mimeType, data: bytes.toString("base64") }] : [];
  });
  return images.slice(0, MAX_IMAGES);
}
