import { createHash } from "node:crypto";
import { once } from "node:events";
import { extname, join } from "node:path";
import { Worker } from "node:worker_threads";
import { LRUCache } from "lru-cache";
import { messageOf } from "../../../shared/errors.ts";

const WORKER_SCRIPT = join(import.meta.dirname, `media-worker${extname(import.meta.filename)}`);
const TIME_LIMIT_SECONDS = 60;
const IDLE_MS = 10_000;
const MAX_HEAP_MB = 1_024;

export interface MediaFile {
  kind: "image" | "pdf";
  bytes: Uint8Array;
}

/** What a model can have of one image or PDF. */
export interface Reading {
  image?: { mimeType: string; data: string };
  text?: string;
  /** What is missing and why, for the model and the person alike. */
  problem?: string;
}

/** A preview is followed by a send of the same bytes. */
const recent = new LRUCache<string, Reading>({
  maxSize: 16_000_000,
  sizeCalculation: ({ image, text = "" }) => 1_000 + text.length + (image?.data.length ?? 0),
});
let worker: Worker | undefined;
let idleTimer: NodeJS.Timeout | undefined;
let queue: Promise<unknown> = Promise.resolve();

function endWorker(): void {
  void worker?.terminate();
  worker = undefined;
}

async function run(file: MediaFile): Promise<Reading> {
  const key = createHash("sha256").update(file.kind).update(file.bytes).digest("hex");
  const known = recent.get(key);
  if (known) return known;
  clearTimeout(idleTimer);
  // The libraries' chatter must stay out of a command's output.
  const options = { stdout: true, stderr: true, resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB } };
  worker ??= new Worker(WORKER_SCRIPT, options).on("error", endWorker);
  const signal = AbortSignal.timeout(TIME_LIMIT_SECONDS * 1_000);
  try {
    worker.postMessage(file);
    const [reading] = await once(worker, "message", { signal });
    recent.set(key, reading);
    worker?.unref();
    idleTimer = setTimeout(endWorker, IDLE_MS).unref();
    return reading;
  } catch (error) {
    endWorker();
    const cause = signal.aborted ? `it took longer than ${TIME_LIMIT_SECONDS} seconds` : messageOf(error);
    return { problem: `This ${file.kind === "pdf" ? "PDF" : "image"} could not be read: ${cause}.` };
  }
}

/** One file at a time, in a thread that starts on first use and ends when idle. A failure is a `problem`. */
export function readInWorker(file: MediaFile): Promise<Reading> {
  const reading = queue.then(() => run(file));
  queue = reading.catch(() => {});
  return reading;
}
