import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { messageOf } from "../../../shared/errors.ts";
import { WorkerQueue } from "../base/worker-queue.ts";
import { workerScript } from "../base/worker-script.ts";
import type { OfficeFormat } from "./office-type.ts";

export interface MediaFile {
  kind: "image" | "pdf" | OfficeFormat;
  bytes: Uint8Array;
  /** The most that an image may keep, if that is less than usual. */
  pixels?: number;
}

/** What a model can have of one image or document. */
export interface Reading {
  image?: { mimeType: string; data: string; pixels: number };
  text?: string;
  /** What is missing and why, for the model and the person alike. */
  problem?: string;
}

/** A preview is followed by a send of the same bytes. */
const recent = new LRUCache<string, Reading>({
  maxSize: 32_000_000,
  sizeCalculation: ({ image, text = "" }) => 1_000 + text.length + (image?.data.length ?? 0),
});
const worker = new WorkerQueue<MediaFile, Reading>({
  script: workerScript("media-worker"),
  timeLimitSeconds: 60,
  idleMs: 10_000,
});

/** A failure is a `problem`. */
export async function readInWorker(file: MediaFile): Promise<Reading> {
  const key = createHash("sha256").update(`${file.kind} ${file.pixels} `).update(file.bytes).digest("hex");
  try {
    const reading = recent.get(key) ?? (await worker.run(file));
    recent.set(key, reading);
    return reading;
  } catch (error) {
    return { problem: `This ${file.kind === "image" ? "image" : "document"} could not be read: ${messageOf(error)}.` };
  }
}
