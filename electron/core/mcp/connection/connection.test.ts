import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { remoteServer } from "../../../../e2e/fixtures/remote.ts";
import { callByHand, foyer, oddServer, openHost, scratchHome, scriptedModel } from "../../../../e2e/support/host.ts";
import { readCalls, stdioFixture } from "../../../../e2e/support/servers.ts";
import { entrySchema } from "../../config/server-entry.ts";
import { launchIdentity } from "../launch/identity.ts";
import { PROBE_MS } from "../transport/handshake.ts";
import { ServerClient } from "./server-client.ts";

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

function setUp(entry: object, home = scratchHome()) {
  home.setServers({ box: entry });
  const host = openHost(home);
  return { home, host, box: host.servers.get("box") };
}

test.each(["error", "silence"] as const)(
  "a listing that meets %s costs no call, and is repeated",
  async (whileHolding) => {
    const { host, box } = setUp(oddServer({ whileHolding }));
    await box.ready();
    const timeout = AbortSignal.timeout;
    const hurry = vi
      .spyOn(AbortSignal, "timeout")
      .mockImplementationOnce((ms) => timeout(whileHolding === "silence" ? 1 : ms));
    const held = callByHand(host, "box", "reply", { hold: true });
    await expect.poll(() => box.describe().warnings.join()).toContain("could not be listed");
    hurry.mockRestore();
    expect(box.describe()).toMatchObject({ state: { status: "ready" }, toolCount: 1 });
    await callByHand(host, "box", "reply", { release: true });
    expect((await held).status).toBe("succeeded");
    await expect.poll(() => box.describe()).toMatchObject({ toolCount: 2, warnings: [] });
  },
);

/** Holds each call until `finish`, and answers `ping` as `refusal` says. */
async function holdingServer() {
  const state = { refusal: [200, ""] as [number, string], finish: undefined as undefined | (() => void) };
  const refuse = (_, response) => void response.writeHead(state.refusal[0]).end(state.refusal[1]);
  const { url } = await remoteServer("2025-03-26", {
    ping: refuse,
    "tools/call": (message, response) =>
      message.params.arguments.isRefused
        ? refuse(message, response)
        : new Promise((resolve) => {
            state.finish = () => resolve({});
          }),
  });
  return Object.assign(state, setUp({ url, protocol: "legacy" }));
}

test.each([
  [400, "Unknown method", "ready"],
  [405, "", "ready"],
  [502, "", "failed"],
  [404, "", "failed"],
  [400, "No valid session ID", "failed"],
])(
  "a heartbeat answered with %i %s spares a running call, and then leaves the server %s",
  async (status, body, after) => {
    const remote = await holdingServer();
    const call = callByHand(remote.host, "box", "write");
    await expect.poll(() => remote.finish).toBeDefined();
    remote.refusal = [status, body];
    await remote.box.check();
    expect(remote.box.status).toBe("ready");
    remote.finish?.();
    expect((await call).status).toBe("succeeded");
    if (after === "ready") await remote.box.check();
    await expect.poll(() => remote.box.status).toBe(after);
  },
);

test("a call that is answered with HTTP 500 keeps the server's words", async () => {
  const remote = await holdingServer();
  remote.refusal = [500, '{"jsonrpc":"2.0","id":2,"error":{"code":-32603,"message":"Disk full"}}'];
  expect(await callByHand(remote.host, "box", "write", { isRefused: true })).toMatchObject({
    status: "outcome_unknown",
    problem: { message: expect.stringContaining("It said: Disk full") },
  });
});

test("a wrong path is named even when the probe got no answer in time", async () => {
  const notFound = (_, response) => void response.writeHead(404).end();
  const { url, count } = await remoteServer("2025-11-25", {
    "server/discover": (_, response) => (count("initialize") ? notFound(_, response) : undefined),
    initialize: notFound,
  });
  const wait = setTimeout;
  vi.spyOn(globalThis, "setTimeout").mockImplementation((work, ms) => wait(work, ms === PROBE_MS ? 1 : ms));
  await expect(setUp({ url }).box.ready()).rejects.toThrow("HTTP 404");
});

test("a time limit with a fraction works, and a fault in Foyer's own start-up fails the server", async () => {
  const { box } = setUp({ ...oddServer(), startTimeoutSeconds: 16.1 });
  await box.ready();
  vi.spyOn(ServerClient.prototype, "open").mockRejectedValueOnce(new Error("Unforeseen"));
  box.restart();
  await expect(box.ready()).rejects.toThrow("Unforeseen");
  await box.ready();
});

test("a remembered revision does not lock out a server that has changed", async () => {
  const home = scratchHome();
  const install = ({ command, args }) => home.write("run.sh", `exec '${[command, ...args].join("' '")}'`);
  const entry = { command: "sh", args: [join(home.path, "run.sh")], env: oddServer().env };
  const protocolOf = async (startTimeoutSeconds = 120) =>
    (await setUp({ ...entry, startTimeoutSeconds }, home).box.ready()).session.protocol;
  install(stdioFixture("modern"));
  expect(await protocolOf()).toBe("2026-07-28");
  install(oddServer({ probe: "silence" }));
  expect(await protocolOf(20)).toBe("2024-11-05");

  install(oddServer({ mute: ["initialize"] }));
  await expect(protocolOf(0.5)).rejects.toThrow("did not answer");
  install(stdioFixture("modern", { args: ["--dual"] }));
  expect(await protocolOf()).toBe("2026-07-28");
});

test("a server that exits after listing is not reported as ready, and is sent no call", async () => {
  const home = scratchHome();
  home.setServers({ box: oddServer({ exitAfter: "tools/list" }) });
  const report = { code: 1, json: [{ status: "failed", error: expect.stringContaining("exited with code 4") }] };
  expect(await foyer(home, ["servers", "--json"])).toMatchObject(report);

  const { box } = setUp(oddServer({ exitAfter: "ping" }, home.log), home);
  const client = await box.ready();
  await box.check();
  await expect.poll(() => client.isOpen).toBe(false);
  const request = { id: "c", chatId: null, tool: box.tools[0], arguments: {}, signal: new AbortController().signal };
  expect(await client.caller.call({ ...request, onProgress() {} })).toMatchObject({ status: "refused" });
  expect((await box.ready()).isOpen).toBe(true);
});

test.each([
  ["nothing", "DB=staging\nAPI_KEY=one", "a", 1],
  ["only a key", "DB=staging\nAPI_KEY=two", "a", 1],
  ["the envFile", "DB=prod\nAPI_KEY=one", "a", 0],
  ["a variable", "DB=staging\nAPI_KEY=one", "b", 0],
])(
  "a call approved before its server starts, when %s has changed since the last run",
  async (_what, file, region, runs) => {
    const home = scratchHome();
    const server = oddServer({}, home.log);
    const entry = { ...server, args: [...server.args, "${REGION}"], envFile: join(home.path, "box.env") };
    home.write("box.env", "DB=staging\nAPI_KEY=one");
    vi.stubEnv("REGION", "a");
    await scriptedModel(home, [{ calls: [{ name: "box__reply", arguments: {} }] }, { text: "Done." }]);
    const first = setUp(entry, home);
    const { id } = await first.host.api.chats.send({ chatId: null, text: "Go", attachments: [] });
    await first.host.api.chats.paused(id);
    await first.host.close();

    home.write("box.env", file);
    vi.stubEnv("REGION", region);
    const { host, box } = setUp(entry, home);
    const [call] = host.store.calls.waiting();
    expect([box.fingerprintOf(box.tools[0]), box.launchFingerprint]).toEqual([
      call.fingerprint,
      first.box.launchFingerprint,
    ]);
    await host.api.calls.decide(call.id, { action: "allow", scope: "once" });
    await host.api.chats.paused(id);
    expect([readCalls(home.log).length, host.store.calls.waiting().length]).toEqual([runs, 1 - runs]);
  },
);

test.each([
  [{ env: { DSN: "postgres://${X}:${X}@db/shop" } }, false],
  [{ env: { DSN: "postgres://app:${X}@db/shop" } }, true],
  [{ args: ["--db", "${X}"] }, false],
  [{ args: ["--token", "${X}"] }, true],
  [{ args: ["${MY_TOKEN}", "${secret:a}", "${foyer:node}"] }, true],
  [{ url: "http://${X}/mcp" }, false],
  [{ url: "http://a/mcp?key=${X}", headers: { Authorization: "Bearer ${X}" } }, true],
  [{ headers: { "X-Tenant": "${X}" } }, false],
  [{ cwd: "${X}" }, false],
  [{ roots: ["${X}"] }, false],
])("%j is the same launch when its variables change: %s", async (raw, isSame) => {
  const identityWith = (it: string) =>
    launchIdentity(
      entrySchema.parse(raw),
      {},
      {
        environment: async () => ({ X: it, MY_TOKEN: it, PATH: it }),
        secret: async () => it,
        foyer: { node: it },
      },
    );
  expect((await identityWith("staging")) === (await identityWith("production"))).toBe(isSame);
});
