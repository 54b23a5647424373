import { messageOf } from "../../../../shared/errors.ts";
import type { FoundFiles } from "../../../../shared/ipc-projects.ts";
import { WorkerQueue } from "../../base/worker-queue.ts";
import { workerScript } from "../../base/worker-script.ts";
import { realFolder } from "./inside.ts";

export interface FileQuery {
  folder: string;
  query: string;
}

const worker = new WorkerQueue<FileQuery, FoundFiles>({
  script: workerScript("index-worker"),
  timeLimitSeconds: 60,
  idleMs: 15 * 60_000,
});

/** Searches a project's folder in another thread. A failure is a `problem`. */
export async function findFiles(written: string, query: string): Promise<FoundFiles> {
  try {
    const folder = await realFolder(written);
    return await worker.run({ folder, query }).catch((error) => {
      throw new Error(`The files of ${folder} could not be listed: ${messageOf(error)}.`);
    });
  } catch (error) {
    return { files: [], total: 0, problem: messageOf(error) };
  }
}
