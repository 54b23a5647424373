import { readFileSync } from "node:fs";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

const SAMPLE_LENGTH = 64_000;
const MAX_UNREADABLE_SHARE = 0.1;

/** Decodes as a browser would. Text that did not survive is refused, since writing it back would lose it. */
export function readText(path: string): string {
  const text = legacyHookDecode(readFileSync(path), "utf-8");
  if (/[\ufffd\0]/.test(text)) throw new Error("It is not UTF-8 text. Save it again with the encoding UTF-8.");
  return text;
}

/** UTF-8, or UTF-16 by its byte-order mark. A log may hold a few stray bytes; with many it is not text. */
export function decodeText(bytes: Uint8Array): string | undefined {
  const text = legacyHookDecode(bytes, "utf-8");
  const sample = text.slice(0, SAMPLE_LENGTH);
  const unreadable = sample.match(/[\0\ufffd]/g)?.length ?? 0;
  return unreadable > sample.length * MAX_UNREADABLE_SHARE ? undefined : text;
}
