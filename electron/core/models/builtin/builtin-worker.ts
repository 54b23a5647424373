// The child process: a crash in native code, or the system's hunt for memory, ends this and spares the window.

import { registerHooks } from "node:module";
import { messageOf } from "../../../../shared/errors.ts";
import { parseJson } from "../../../../shared/json.ts";
import { ModelError } from "../model.ts";
import type { Engine } from "./engine.ts";
import type { FromWorker, ToWorker } from "./protocol.ts";

/** `process.exit` would wait for the native threads, which may be minutes into a prompt. */
function die(): void {
  process.kill(process.pid, "SIGKILL");
}

function reply(message: FromWorker): void {
  process.send?.(message, (error: Error | null) => error && die());
}

let engine: Engine | undefined;
let stopper: AbortController | undefined;

async function step({ model, request }: Extract<ToWorker, { type: "step" }>, signal: AbortSignal): Promise<void> {
  try {
    engine ??= await (await import("./engine.ts")).loadEngine(model);
    await (await import("./generate.ts")).generate(engine, parseJson(request), signal, reply);
  } catch (error) {
    if (error instanceof ModelError) reply({ type: "failed", kind: error.kind, message: error.message });
    else if (signal.aborted) reply({ type: "stopped" });
    else reply({ type: "failed", kind: "provider", message: `${model.name} failed: ${messageOf(error)}` });
  }
}

// The library tries Electron's API before Node's. Here that name finds the npm package, which may start a download.
registerHooks({
  resolve(specifier, context, next) {
    if (specifier === "electron") throw new Error("This process has no Electron API.");
    return next(specifier, context);
  },
});

// The system closes the channel however Foyer ends, even by SIGKILL.
process.on("disconnect", die);
if (!process.connected) die();
// Ctrl+C on a terminal reaches the whole process group, and Foyer decides what it means.
process.on("SIGINT", () => {});

process.on("message", (message: ToWorker) => {
  if (message.type === "stop") return stopper?.abort();
  stopper = new AbortController();
  void step(message, stopper.signal);
});
