import { fileURLToPath } from "node:url";
import type { PDFDocumentProxy } from "pdfjs-dist";
import type { Reading } from "./read-in-worker.ts";

const MAX_PAGES = 5_000;
const MAX_CHARACTERS = 20_000_000;

// PDF.js makes one of these as it loads, and uses it only to draw.
Object.assign(globalThis, { DOMMatrix: class {} });
const { getDocument, GlobalWorkerOptions } = await import("pdfjs-dist");
GlobalWorkerOptions.workerSrc = import.meta.resolve("pdfjs-dist/build/pdf.worker.min.mjs");
/** Chinese, Japanese and Korean text cannot be read without these tables. */
const CHARACTER_MAPS = `${fileURLToPath(new URL("../cmaps", GlobalWorkerOptions.workerSrc))}/`;

async function pageText(pdf: PDFDocumentProxy, number: number): Promise<string> {
  const page = await pdf.getPage(number);
  const { items } = await page.getTextContent();
  page.cleanup();
  return items
    .map((item) => ("str" in item ? item.str + (item.hasEOL ? "\n" : "") : ""))
    .join("")
    .trim();
}

async function readPages(pdf: PDFDocumentProxy): Promise<Reading> {
  const pages: string[] = [];
  let [length, unread] = [0, 0];
  while (pages.length < Math.min(pdf.numPages, MAX_PAGES) && length < MAX_CHARACTERS) {
    const number = pages.length + 1;
    const text = await pageText(pdf, number).catch(() => "");
    pages.push(`[Page ${number} of ${pdf.numPages}]\n${text || "[No text could be read on this page.]"}`);
    length += text.length;
    if (!text) unread++;
  }
  if (length === 0) return { problem: "This PDF has no text. It may be a scan: attach its pages as images." };
  const text = pages.join("\n\n");
  if (pages.length < pdf.numPages)
    return { text, problem: `This PDF is too long: only ${pages.length} of its ${pdf.numPages} pages were read.` };
  return unread > 0 ? { text, problem: `This PDF has no text on ${unread} of its ${pages.length} pages.` } : { text };
}

export async function pdfText(data: Uint8Array): Promise<Reading> {
  const task = getDocument({ data, cMapUrl: CHARACTER_MAPS, useWasm: false, verbosity: 0 });
  try {
    return await readPages(await task.promise);
  } catch (error) {
    const isLocked = (error as Error).name === "PasswordException";
    return { problem: `This PDF is ${isLocked ? "locked with a password" : "damaged"}, so its text cannot be read.` };
  } finally {
    await task.destroy();
  }
}
