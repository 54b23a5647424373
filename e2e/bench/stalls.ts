// The longest that a misbehaving server keeps the main thread from its next timer, in that thread's own CPU time.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { serialize } from "node:v8";
import type { WebContents } from "electron";
import { forwardEvents } from "../../electron/ipc/forward-events.ts";
import type { Habits, Wish } from "../faults/unruly.ts";
import { unrulyServer } from "../faults/unruly-server.ts";
import { createHost, type Host } from "../support/core.ts";
import { startScriptedModel } from "../support/scripted-model.ts";
import { cpuMs, median, report } from "./report.ts";

const MIB = 2 ** 20;
const RUNS = 3;
const MOST_TOOLS = { tools: 9_997 };

interface Case {
  habits?: Habits;
  wish?: Wish;
  /** What the call's status and message, or the server's failure, must match. */
  ends?: RegExp;
}

const CASES: Record<string, Case> = {
  "Hangs in a call": { wish: { ms: 60_000 }, ends: /Timed out/ },
  "Exits in a call": { wish: { exit: true }, ends: /outcome_unknown/ },
  "200,000 lines on stdout": { wish: { flood: "stdout", times: 200_000 } },
  "200,000 lines on stderr": { wish: { flood: "stderr", times: 200_000 } },
  "50,000 reports of progress": { wish: { flood: "progress", times: 50_000 } },
  "50,000 log notifications": { wish: { flood: "log", times: 50_000 } },
  "50,000 changes of the tool list": { wish: { flood: "tools", times: 50_000 } },
  "50,000 changes of the resource list": { wish: { flood: "resources", times: 50_000 } },
  "50,000 updates of a resource": { wish: { flood: "updates", times: 50_000 } },
  "10,000 tools, listed, searched and called": { habits: MOST_TOOLS },
  "10,000 tools that all change": { habits: MOST_TOOLS, wish: { reword: true } },
  "10,001 tools": { habits: { tools: 9_998 }, ends: /limit of 10000 tools/ },
  "4 MiB of text": { wish: { result: "text", bytes: 4 * MIB - 200 } },
  "4 MiB of rows": { wish: { result: "rows", bytes: 4 * MIB - 200 } },
  "4 MiB of nesting": { wish: { result: "nested", bytes: 4 * MIB - 200 }, ends: /nests deeper/ },
  "4 MiB of empty objects": { wish: { result: "crumbs", bytes: 4 * MIB - 200 }, ends: /succeeded|limit of/ },
  "63 MiB of text": { wish: { result: "text", bytes: 63 * MIB } },
  "16 MiB of rows": { wish: { result: "rows", bytes: 16 * MIB } },
  "63 MiB of rows": { wish: { result: "rows", bytes: 63 * MIB }, ends: /succeeded|limit of/ },
  "63 MiB of nesting": { wish: { result: "nested", bytes: 63 * MIB }, ends: /nests deeper/ },
  "100 MiB of text": { wish: { result: "text", bytes: 100 * MIB }, ends: /limit of 64 MiB/ },
};

async function longestStall(work: () => Promise<unknown>): Promise<number> {
  let [last, longest] = [cpuMs(), 0];
  const ticker = setInterval(() => {
    longest = Math.max(longest, cpuMs() - last);
    last = cpuMs();
  }, 1);
  await work();
  await sleep(5);
  clearInterval(ticker);
  return longest;
}

/** Starts the server, and has a model search for a tool and call it. Says how that ended. */
async function takeTurn({ servers, api, store }: Host): Promise<string> {
  await servers.connectAll();
  if (servers.get("box").status !== "ready") return servers.get("box").whyUnavailable();
  const { id } = await api.chats.send({ chatId: null, text: "Go", attachments: [] });
  await api.chats.paused(id);
  await servers.get("box").settle(30_000);
  const [call] = store.calls.audit({ search: "" });
  return call ? `${call.status} ${store.calls.get(call.id).problem?.message}` : "No call was made.";
}

/** An entry for the server, and how to end one that Foyer does not start. */
async function serve(habits: Habits = {}): Promise<{ entry: object; end?: () => void }> {
  const server = unrulyServer(habits);
  const secret = "a-key-that-must-be-masked";
  if (!habits.overHttp) return { entry: { ...server, env: { ...server.env, API_KEY: secret } } };
  const child = spawn(server.command, server.args, { env: server.env, stdio: ["pipe", "pipe", "ignore"] });
  const url = String(await once(child.stdout, "data")).trim();
  return { entry: { url, protocol: "legacy", headers: { "X-Api-Key": secret } }, end: () => child.stdin.end() };
}

async function measure({ habits, wish = {}, ends = /succeeded/ }: Case): Promise<{ stall: number; seconds: number }> {
  const home = mkdtempSync(join(tmpdir(), "foyer-bench-"));
  const model = await startScriptedModel([
    { calls: [{ name: "search_tools", arguments: { query: "find an invoice" } }] },
    { calls: [{ name: "call_tool", arguments: { name: "box__read", arguments: wish } }] },
    { text: "Done." },
  ]);
  const server = await serve(habits);
  const files = {
    servers: { mcpServers: { box: { ...server.entry, timeoutSeconds: wish.ms ? 1 : 120 } } },
    settings: { ...model.settings, toolMode: "search" },
    rules: { rules: [{ action: "allow", server: "box", tool: "read" }] },
  };
  for (const [name, content] of Object.entries(files))
    writeFileSync(join(home, `${name}.json`), JSON.stringify(content));
  const host = createHost({ home, frontEnd: "command", openLink: async () => {} });
  // Copying events for the window is the main thread's work too.
  const window = { isDestroyed: () => false, send: (_channel: string, events: unknown) => serialize(events) };
  forwardEvents(host.events, window as unknown as WebContents);
  try {
    const start = performance.now();
    const stall = await longestStall(async () => {
      const ending = await takeTurn(host);
      if (!ends.test(ending)) throw new Error(`It should have ended with ${ends}, not: ${ending}`);
    });
    return { stall, seconds: (performance.now() - start) / 1_000 };
  } finally {
    await Promise.all([host.close(), model.close()]);
    server.end?.();
    rmSync(home, { recursive: true, force: true });
  }
}

// Loading the source is no server's doing.
await measure({});
await measure({ habits: { overHttp: true } });
const overHttp = Object.entries(CASES)
  .filter(([, { wish }]) => wish?.flood !== "stderr")
  .map(([name, it]): [string, Case] => [`Over HTTP: ${name}`, { ...it, habits: { ...it.habits, overHttp: true } }]);
for (const [name, it] of [...Object.entries(CASES), ...overHttp]) {
  if (!name.match(process.env.ONLY ?? "")) continue;
  const runs = [];
  for (let run = 0; run < Number(process.env.RUNS ?? RUNS); run++) runs.push(await measure(it));
  const stall = median(runs.map(({ stall }) => stall));
  const budget = (it.wish?.bytes ?? 0) > 4 * MIB ? 1_000 : 100;
  const figure = `${stall.toFixed(0)} ms, over after ${median(runs.map(({ seconds }) => seconds)).toFixed(1)} s`;
  report(name, figure, { text: `${budget} ms or less`, holds: stall <= budget });
}
