import { homedir } from "node:os";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { remoteServer } from "../../../../e2e/fixtures/remote.ts";
import {
  callByHand,
  httpFixture,
  isRunning,
  oddServer,
  openHost,
  scratchHome,
  startedPids,
} from "../../../../e2e/support/host.ts";
import { readCalls, stdioFixture } from "../../../../e2e/support/servers.ts";

async function connect(entry: object, home = scratchHome()) {
  home.setServers({ box: entry });
  const host = openHost(home);
  const box = host.servers.get("box");
  await box.ready();
  return { home, host, box, names: () => box.tools.map(({ name }) => name) };
}

describe.each([
  ["modern stdio", async () => stdioFixture("modern"), "2026-07-28"],
  ["dual stdio", async () => stdioFixture("modern", { args: ["--dual"] }), "2026-07-28"],
  [
    "modern stdio that starts after the probe's limit",
    async () => stdioFixture("modern", { args: ["--delay", "3500"] }),
    "2026-07-28",
  ],
  ["legacy stdio", async () => stdioFixture("legacy"), "2025-11-25"],
  ["modern HTTP", async () => ({ url: (await httpFixture("modern")).url }), "2026-07-28"],
  ["legacy HTTP", async () => ({ url: (await httpFixture("legacy")).url }), "2025-11-25"],
  ["HTTP+SSE", async () => ({ url: (await httpFixture("legacy", { args: ["--sse"] })).url }), "2025-11-25"],
])("%s", (_name, entry, protocol) => {
  test("is detected, listed through all pages in order, called, read, and refreshed on change", async () => {
    const { host, box, names } = await connect(await entry());
    expect(box.describe().state).toEqual({ status: "ready", protocol });
    expect(names()).toHaveLength(13);
    expect(names()).toEqual(names().toSorted());
    // Neither fixture has templates, and on 2026-07-28 HTTP says so with a 404.
    expect(await host.servers.resources()).toMatchObject({ resources: { length: 5 }, problems: [] });
    expect((await (await box.ready()).resourcesAndPrompts.readResource("fixture://readme")).blocks[0]).toMatchObject({
      type: "resource",
      uri: "fixture://readme",
    });
    await callByHand(host, "box", "add_tool", { name: "fresh" });
    await expect.poll(names).toContain("fresh");
  });
});

test.each([
  ["an error", undefined, 1],
  ["silence", "silence", 1],
  ["an exit", "exit", 2],
] as const)(
  "an old server that answers the probe with %s connects, and is not probed again",
  async (_name, probe, starts) => {
    const home = scratchHome();
    const first = await connect(oddServer({ probe }, home.log), home);
    expect(first.box.describe().state).toEqual({ status: "ready", protocol: "2024-11-05" });
    expect(startedPids(home.log)).toHaveLength(starts);

    const again = openHost(home).servers.get("box");
    expect(again.tools.map(({ name }) => name)).toEqual(["reply"]);
    await again.ready();
    expect(again.log.after(0).map(({ method }) => method)).not.toContain("server/discover");
  },
);

test("an old HTTP server that answers the probe with 500 connects, a dropped stream is not resent, and DELETE ends its session", async () => {
  const { url, seen } = await remoteServer("2025-03-26", {
    "server/discover": (_, response) => void response.writeHead(500).end(),
    "tools/call": (_, response) =>
      void response.writeHead(200, { "content-type": "text/event-stream" }).end(": bye\n\n"),
  });
  const { host } = await connect({ url });
  expect(await callByHand(host, "box", "write")).toMatchObject({
    status: "outcome_unknown",
    problem: { kind: "connection_lost" },
  });
  await host.close();
  expect(seen.filter((method) => /call|DELETE/.test(method))).toEqual(["tools/call", "DELETE"]);
});

test("one malformed tool is repaired or set aside, and a repeated cursor ends the listing", async () => {
  const pages = {
    "": { tools: [{ name: "bare", description: null }, { description: "nameless" }, null], nextCursor: "a" },
    a: {
      tools: [
        { name: "bare", inputSchema: {} },
        { name: "fine", inputSchema: { type: "object" } },
      ],
      nextCursor: "a",
    },
  };
  const { box, names } = await connect(oddServer({ pages, banner: "Starting up\nListening... " }));
  expect(names()).toEqual(["bare", "fine"]);
  expect(box.describe().warnings.join("\n")).toMatch(/"bare" has no inputSchema.*without a name.*listed twice/s);
  expect(box.log.output(0)).toEqual(["Starting up"]);
  expect((await connect(oddServer({ pageCount: 100 }))).names()).toHaveLength(100);
});

test("odd results are kept, and one past a limit fails that call alone", async () => {
  const { host } = await connect(oddServer());
  const reply = (args: object) => callByHand(host, "box", "reply", args);
  const content = [{ type: "text", text: "ok" }, { type: "hologram" }];
  const odd = await reply({ response: { result: { content }, error: null } });
  expect(host.store.contents.get(odd.result?.id ?? "").blocks).toEqual([
    content[0],
    { type: "unknown", raw: content[1] },
  ]);
  expect((await reply({ response: { error: "Boom" } })).problem).toEqual({
    kind: "protocol_error",
    message: expect.stringContaining("Boom"),
  });
  expect((await reply({ stderrBytes: 600_000 })).status).toBe("succeeded");
  expect((await reply({ depth: 100_000 })).problem?.message).toContain("limit of 100 levels");
  expect((await reply({ bytes: 65 * 2 ** 20 })).problem?.message).toContain("limit of 64 MiB");
  expect((await reply({ bytes: 63 * 2 ** 20 })).text).toHaveLength(63 * 2 ** 20);
}, 120_000);

test.each(["modern", "legacy"] as const)(
  "over %s HTTP a result past 64 MiB fails that call alone",
  async (kind) => {
    const { host } = await connect({ url: (await httpFixture(kind)).url });
    expect((await callByHand(host, "box", "big", { bytes: 65 * 2 ** 20 })).problem?.message).toContain(
      "limit of 64 MiB",
    );
    expect((await callByHand(host, "box", "echo", { text: "still here" })).text).toBe("still here");
  },
  120_000,
);

test("a server gets its own variables and what it needs to run, but none of Foyer's keys", async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const [name, value] of Object.entries({
    OPENAI_API_KEY: "sk-1",
    NO_PROXY: "corp",
    LC_TIME: "C",
    TEAM: "${NOT_AGAIN}",
  }))
    vi.stubEnv(name, value);
  const home = scratchHome();
  home.write("box.env", '\ufeffFROM_FILE="a b"\r\nBOTH=file\r\n');
  const entry = stdioFixture("legacy");
  const env = { ...entry.env, BOTH: "entry", A: "${TEAM}", B: "${env:UNSET:-fallback}", C: "pa$$word", D: "~/x" };
  const { host } = await connect({ ...entry, env, cwd: "${foyer:home}", envFile: "box.env" }, home);
  const seen = JSON.parse((await callByHand(host, "box", "env")).text ?? "");
  expect(seen.cwd).toBe(home.path);
  expect(seen.env).toMatchObject({
    NO_PROXY: "corp",
    LC_TIME: "C",
    FROM_FILE: "a b",
    BOTH: "entry",
    A: "${NOT_AGAIN}",
    B: "fallback",
    C: "pa$$word",
    D: `${homedir()}/x`,
  });
  expect(Object.keys(seen.env)).not.toContain("OPENAI_API_KEY");
});

test("saving the file restarts only changed entries, and a broken file leaves servers and itself alone", async () => {
  const home = scratchHome();
  const [keep, change, remove] = ["keep", "change", "remove"].map((name) => `${home.log}.${name}`);
  const entries = { keep: oddServer({}, keep), change: oddServer({}, change), remove: oddServer({}, remove) };
  home.setServers({ ...entries, mute: oddServer({ mute: ["initialize"] }) });
  const host = openHost(home, { frontEnd: "window" });
  await host.goLive();
  const statuses = () => host.servers.all().map(({ status }) => status);
  await expect.poll(statuses).toEqual(["ready", "ready", "ready", "connecting"]);

  home.setServers({
    keep: { ...entries.keep, timeoutSeconds: 5, disabledTools: ["reply"] },
    change: oddServer({ banner: "v2\n" }, change),
  });
  await expect.poll(() => startedPids(change).map(isRunning)).toEqual([false, true]);
  await expect.poll(() => startedPids(remove).map(isRunning)).toEqual([false]);
  await expect(callByHand(host, "keep", "reply")).rejects.toThrow("switched off");

  const broken = '{\n  "mcpServers": {\n    "a": { "command": "C:\\Users\\x.exe" }\n  }\n}';
  home.write("servers.json", broken);
  await expect
    .poll(() => host.servers.overview().problem)
    .toMatchObject({ line: 3, column: 23, message: expect.stringContaining("backslash") });
  expect(() => host.files.servers.edit(() => [[["x"], 1]])).toThrow("line 3, column 23");
  expect(home.read("servers.json")).toBe(broken);
  await expect.poll(statuses).toEqual(["ready", "ready"]);
  expect(startedPids(keep).map(isRunning)).toEqual([true]);
});

test("a server that exits is shown as failed, with its code and last words, and comes back by itself", async () => {
  const home = scratchHome();
  home.setServers({ box: stdioFixture("legacy", { log: home.log }) });
  const host = openHost(home, { frontEnd: "window" });
  const states: unknown[] = [];
  host.events.subscribe((event) => event.type === "servers" && states.push(event.servers.servers[0]?.state));
  expect((await callByHand(host, "box", "crash")).status).toBe("outcome_unknown");
  expect(states.at(-1)).toMatchObject({ status: "failed", failure: { exitCode: 7, stderr: ["Crashing on purpose."] } });
  await expect.poll(() => host.servers.get("box").status).toBe("ready");
  expect(readCalls(home.log)).toHaveLength(1);
});

test.each([
  ["modern", []],
  ["legacy", []],
  ["legacy", ["--sse"]],
] as const)(
  "a %s %j HTTP server that dies is not shown as connected, and works again once it is back",
  async (kind, args) => {
    const home = scratchHome();
    const first = await httpFixture(kind, { args: [...args] });
    home.setServers({ box: { url: first.url } });
    const host = openHost(home, { frontEnd: "window" });
    const box = host.servers.get("box");
    await box.ready();
    await first.stop();
    await expect.poll(() => box.describe().state).toMatchObject({ status: "failed", failure: { step: "network" } });
    await httpFixture(kind, { args: [...args], port: first.port, log: home.log });
    expect((await callByHand(host, "box", "write_note", { text: "a" })).status).toBe("succeeded");
    expect(readCalls(home.log)).toHaveLength(1);
  },
);

test("closing ends a tree of processes that ignore every polite request", async () => {
  const home = scratchHome();
  const { command, args, env } = oddServer({ stubborn: true }, home.log);
  const { host } = await connect({ command: "sh", args: ["-c", '"$@"; true', "sh", command, ...args], env }, home);
  expect(startedPids(home.log).map(isRunning)).toEqual([true, true]);
  await host.close();
  await expect.poll(() => startedPids(home.log).map(isRunning)).toEqual([false, false]);
});
