import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

const SIGNATURES: [string, RegExp][] = [
  ["image/png", /^\x89PNG/],
  ["image/jpeg", /^\xff\xd8\xff/],
  ["image/gif", /^GIF8[79]a/],
  ["image/webp", /^RIFF.{4}WEBP/s],
  ["image/tiff", /^(II\*\0|MM\0\*)/],
  ["image/avif", /^.{4}ftypavi[fs]/s],
  ["application/pdf", /^(\xef\xbb\xbf)?\s*%PDF-/],
];
const SAMPLE_LENGTH = 64_000;
const MAX_UNREADABLE_SHARE = 0.1;

/** The type of an image or a PDF, by its first bytes. Names and labels are often wrong. */
export function mediaTypeOf(bytes: Uint8Array): string | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, 32));
  return SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
}

/** UTF-8, or UTF-16 by its byte-order mark. A log may hold a few stray bytes; with many it is not text. */
export function decodeText(bytes: Uint8Array): string | undefined {
  const text = legacyHookDecode(bytes, "utf-8");
  const sample = text.slice(0, SAMPLE_LENGTH);
  const unreadable = sample.match(/[\0\ufffd]/g)?.length ?? 0;
  return unreadable > sample.length * MAX_UNREADABLE_SHARE ? undefined : text;
}
