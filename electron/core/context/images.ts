import type { Content } from "../../../shared/content.ts";
import { filterImages, imagesIn, type ModelImage, withoutReplay } from "../models/messages.ts";
import type { ModelContent, ModelMessage } from "../models/model.ts";

// Within every provider's limits.
const MAX_BASE64_LENGTH = 5_000_000;
const MAX_IMAGES = 8;
const MAX_PIXELS_A_SIDE = 8_000;
const MAX_IMAGES_IN_REQUEST = 20;
const MAX_BASE64_IN_REQUEST = 16_000_000;

const SIGNATURES: [string, RegExp][] = [
  ["image/png", /^\x89PNG/],
  ["image/jpeg", /^\xff\xd8\xff/],
  ["image/gif", /^GIF8/],
  ["image/webp", /^RIFF.{4}WEBP/s],
];

/** A screenshot of a whole page is often too tall. A provider that refuses another format is asked again without it. */
function isUnusablePng(bytes: Buffer): boolean {
  return bytes.length < 24 || Math.max(bytes.readUInt32BE(16), bytes.readUInt32BE(20)) > MAX_PIXELS_A_SIDE;
}

/** The images that a provider will take. One that is mislabelled or too large would spoil every later request. */
export function imagesFor({ blocks }: Content): ModelContent[] {
  const images = blocks.flatMap((block): ModelContent[] => {
    const data = block.type === "image" ? block.data : block.type === "resource" ? block.blob : undefined;
    if (!data || data.length > MAX_BASE64_LENGTH) return [];
    const bytes = Buffer.from(data, "base64");
    const mimeType = SIGNATURES.find(([, signature]) => signature.test(bytes.toString("latin1", 0, 12)))?.[0];
    if (!mimeType || (mimeType === "image/png" && isUnusablePng(bytes))) return [];
    return [{ type: "image", mimeType, data: bytes.toString("base64") }];
  });
  return images.slice(0, MAX_IMAGES);
}

function fitInRequest(images: ModelImage[]): boolean {
  const length = images.reduce((sum, { data }) => sum + data.length, 0);
  return images.length <= MAX_IMAGES_IN_REQUEST && length <= MAX_BASE64_IN_REQUEST;
}

/**
 * Keeps a request to the given types of image, and to as many as providers take. When a message's images do not fit,
 * all earlier ones go at once: that voids the cache and the signed reasoning, so it should happen seldom.
 */
export function withinImageLimits(messages: ModelMessage[], types: string[]): ModelMessage[] {
  let kept: ModelMessage[] = [];
  let shown: ModelImage[] = [];
  for (const original of messages) {
    const message = filterImages(original, ({ mimeType }) => types.includes(mimeType));
    if (shown.length > 0 && !fitInRequest([...shown, ...imagesIn(message)])) {
      kept = kept.map((earlier) => withoutReplay(filterImages(earlier, () => false)));
      shown = [];
    }
    const admit = (image: ModelImage): boolean => fitInRequest([...shown, image]) && shown.push(image) > 0;
    kept.push(filterImages(message, admit));
  }
  return kept;
}
