import { parentPort } from "node:worker_threads";
import type { Job, Reading } from "./jobs.ts";

async function read({ kind, bytes }: Job): Promise<Reading> {
  if (kind === "pdf") return (await import("./pdf-text.ts")).pdfText(bytes);
  return (await import("./scale-image.ts")).scaleImage(bytes);
}

parentPort?.on("message", async (job: Job) => parentPort?.postMessage(await read(job)));
