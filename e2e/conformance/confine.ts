// Preloaded into the conformance suite, whose mocks would listen on every interface and look up an outside name.
import dns from "node:dns";
import { syncBuiltinESMExports } from "node:module";
import "../fixtures/loopback-only.ts";

type Answer = (error: Error | null, ...found: unknown[]) => void;

Object.assign(dns, {
  lookup(hostname: string, options: { all?: boolean }, answer: Answer) {
    if (hostname !== "localhost" && hostname !== "127.0.0.1") {
      return process.nextTick(
        answer,
        Object.assign(new Error(`${hostname} is not on loopback`), { code: "ENOTFOUND" }),
      );
    }
    const found = options.all ? [[{ address: "127.0.0.1", family: 4 }]] : ["127.0.0.1", 4];
    // At once for a listener, because the suite reads its port straight after `listen`.
    return hostname === "localhost" ? process.nextTick(answer, null, ...found) : answer(null, ...found);
  },
});
syncBuiltinESMExports();

// The suite's argument parser mistakes Electron's Node for a packaged app, and would read its arguments one off.
Object.assign(process, { defaultApp: true });
