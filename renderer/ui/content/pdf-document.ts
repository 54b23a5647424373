import { getDocument, type PDFDocumentProxy, PDFWorker } from "pdfjs-dist";
import ParserWorker from "pdfjs-dist/build/pdf.worker.min.mjs?worker";

/** Twice the widest place that a page is shown in, for dense screens. */
const LONGEST_SIDE_PX = 1_600;

export interface OpenPdf {
  document: Promise<PDFDocumentProxy>;
  close(): void;
}

/** Each file has a worker of its own, so closing one also ends a parse that would never finish. */
export function openPdf(base64: string): OpenPdf {
  const port = new ParserWorker();
  const crash = new Promise<never>((_, reject) => {
    port.addEventListener("error", () => reject(new Error("The PDF reader stopped.")));
  });
  async function parse(): Promise<PDFDocumentProxy> {
    // The window's content security policy allows neither WebAssembly nor fetching.
    const options = { useWasm: false, useWorkerFetch: false, verbosity: 0 };
    return getDocument({ ...options, data: Uint8Array.fromBase64(base64), worker: PDFWorker.create({ port }) }).promise;
  }
  return { document: Promise.race([parse(), crash]), close: () => port.terminate() };
}

export interface PdfPage {
  number: number;
  count: number;
  image: ImageBitmap;
  text: string;
}

export async function renderPage(pdf: PDFDocumentProxy, number: number): Promise<PdfPage> {
  const page = await pdf.getPage(number);
  const { width, height } = page.getViewport({ scale: 1 });
  const viewport = page.getViewport({ scale: LONGEST_SIDE_PX / Math.max(width, height) });
  const canvas = Object.assign(document.createElement("canvas"), { width: viewport.width, height: viewport.height });
  const [{ items }] = await Promise.all([page.getTextContent(), page.render({ canvas, viewport }).promise]);
  const text = items.map((item) => ("str" in item ? item.str : "")).join(" ");
  return { number, count: pdf.numPages, image: await createImageBitmap(canvas), text };
}
