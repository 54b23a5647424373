import { parentPort } from "node:worker_threads";
import { LRUCache } from "lru-cache";
import { FileIndex } from "./file-index.ts";
import type { FileQuery } from "./find-files.ts";

const indexes = new LRUCache<string, FileIndex>({ max: 3, memoMethod: (folder) => new FileIndex(folder) });

parentPort?.on("message", ({ folder, query }: FileQuery) => parentPort?.postMessage(indexes.memo(folder).find(query)));
