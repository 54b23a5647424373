import { spawn } from "node:child_process";
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { join } from "node:path";

/** Left alone, it takes a thread for each of the host's cores, however few of them a container may use. */
const MAX_THREADS = 4;

export interface LlamaServer {
  baseUrl: string;
  close(): Promise<void>;
}

/** Serves a model on a free loopback port, without randomness, and resolves once it is loaded. */
export async function startLlamaServer(programs: string, model: string, contextWindow: number): Promise<LlamaServer> {
  const place = ["--host", "127.0.0.1", "--port", "0", "--offline"];
  const behaviour = ["--jinja", "--temp", "0", "--parallel", "1", "--ctx-size", String(contextWindow)];
  const threads = ["--threads", String(Math.min(availableParallelism(), MAX_THREADS))];
  const child = spawn(join(programs, "llama-server"), ["--model", model, ...place, ...behaviour, ...threads], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  const ended = once(child, "close");
  const kill = (): boolean => child.kill("SIGKILL");
  process.once("exit", kill);

  let log = "";
  const address = await new Promise<string>((resolve, reject) => {
    ended.then(() => reject(new Error(`llama-server ended before it was ready:\n${log}`)), reject);
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      log = (log + text).slice(-4_000);
      const found = /listening on (http:\/\/127\.0\.0\.1:\d+)\s/.exec(log)?.[1];
      if (found) resolve(found);
    });
  });
  return {
    baseUrl: `${address}/v1`,
    async close() {
      kill();
      await ended;
    },
  };
}
