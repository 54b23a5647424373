const SIGNATURES: [string, RegExp][] = [
  ["image/png", /^\x89PNG/],
  ["image/jpeg", /^\xff\xd8\xff/],
  ["image/gif", /^GIF8[79]a/],
  ["image/webp", /^RIFF.{4}WEBP/s],
  ["image/tiff", /^(II\*\0|MM\0\*)/],
  ["image/avif", /^.{4}ftypavi[fs]/s],
  ["application/pdf", /^(\xef\xbb\xbf)?\s*%PDF-/],
];

/**
 * The type of an image or a PDF, by its first bytes. Names and labels are often wrong.
 * Not `file-type`: version 21 takes a CSV that starts with `GIFT_CARD` for a GIF, which would then go unmasked, misses
 * a PDF that starts with white space, and has no synchronous form for the masker.
 */
export function mediaTypeOf(bytes: Uint8Array): string | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, 32));
  return SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
}
