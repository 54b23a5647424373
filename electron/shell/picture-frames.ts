import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { PICTURE_SCHEME, type PicturePage } from "../../shared/pictures.ts";

const FOLDER = join(import.meta.dirname, "..", "pictures");
const SCRIPT = /^\/[\w.-]+\.js$/;
const PAGE = '<!doctype html><html lang="en"><meta charset="utf-8"><body><script src="/frame.js"></script>';

/** Only a preview runs what the model wrote as a script. None of them may turn text into code. */
const SCRIPT_SOURCES: Record<PicturePage, string> = {
  draw: "'self'",
  show: "'self'",
  preview: "'self' 'unsafe-inline'",
};

export function isPictureUrl(address: string): boolean {
  return address.startsWith(`${PICTURE_SCHEME}://`);
}

/** These pages and scripts are the same for every picture. What a frame draws comes in a message from the window. */
export async function respondWithPicturePage(address: string, embedder: string): Promise<Response> {
  const { pathname } = new URL(address);
  const page = pathname.slice(1);
  if (Object.hasOwn(SCRIPT_SOURCES, page)) {
    const policy = [
      "default-src 'none'",
      `script-src ${SCRIPT_SOURCES[page as PicturePage]}`,
      "style-src 'unsafe-inline'",
      ...["img-src", "font-src", "media-src"].map((directive) => `${directive} data: blob:`),
      "base-uri 'none'",
      "form-action 'none'",
      `frame-ancestors ${embedder}`,
    ].join("; ");
    return new Response(PAGE, {
      headers: { "content-type": "text/html", "content-security-policy": policy, "x-dns-prefetch-control": "off" },
    });
  }
  const script = SCRIPT.test(pathname) && (await readFile(join(FOLDER, pathname)).catch(() => null));
  if (!script) return new Response(null, { status: 404 });
  return new Response(script, { headers: { "content-type": "text/javascript; charset=utf-8" } });
}
