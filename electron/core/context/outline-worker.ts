import { parentPort } from "node:worker_threads";
import { parseJson } from "../../../shared/json.ts";
import { outlineOf } from "./outline.ts";

parentPort?.on("message", (whole: string) => parentPort?.postMessage(outlineOf(parseJson(whole))));
