import { type Remote, wrap } from "comlink";
import type { Extent } from "../../../shared/citations.ts";
import { request } from "../../bridge/request.ts";
import type { Reader } from "./reader.ts";
import ReaderWorker from "./reader-worker.ts?worker";

interface RunningReader {
  reader: Remote<Reader>;
  /** Rejects if the worker fails, after which no request to it is ever answered. */
  failure: Promise<never>;
  /** Frees all the memory that the content took. */
  end(): void;
}

export function startReader(): RunningReader {
  const worker = new ReaderWorker();
  const failure = new Promise<never>((_, reject) =>
    worker.addEventListener("error", () => reject(new Error("The viewer stopped. Close it and try again."))),
  );
  return { reader: wrap<Reader>(worker), failure, end: () => worker.terminate() };
}

let queue: Promise<unknown> = Promise.resolve();

/** One at a time, since an answer may cite many large results. */
export function measure(id: string): Promise<Extent> {
  const extent = queue.then(async () => {
    const json = await request("content.json", { id });
    const { reader, failure, end } = startReader();
    return Promise.race([reader.measure(json), failure]).finally(end);
  });
  queue = Promise.allSettled([extent]);
  return extent;
}
