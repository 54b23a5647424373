import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { createFetch } from "../../base/network.ts";
import { Builtin } from "./builtin.ts";
import { CATALOGUE } from "./catalogue.ts";

const CONTENT = randomBytes(300_000);
const HALF = CONTENT.length / 2;
const ENTRY = {
  ...CATALOGUE[0],
  id: "small",
  name: "Small",
  repository: "maker/small",
  revision: "abc",
  file: "small.gguf",
  bytes: CONTENT.length,
  sha256: createHash("sha256").update(CONTENT).digest("hex"),
};

function whole(request, response) {
  const from = Number(/bytes=(\d+)-/.exec(request.headers.range)?.[1] ?? 0);
  const range = { "content-range": `bytes ${from}-${CONTENT.length - 1}/${CONTENT.length}` };
  response.writeHead(from ? 206 : 200, from ? range : {}).end(CONTENT.subarray(from));
}

function half(_request, response) {
  response.writeHead(200, { "content-length": CONTENT.length }).write(CONTENT.subarray(0, HALF));
}

/** A hub that, like the real one, redirects to where the file is kept. Each request there takes the next reply. */
async function setUp(replies, entry = ENTRY) {
  const ranges = [];
  const server = createServer((request, response) => {
    if (request.url === "/maker/small/resolve/abc/small.gguf")
      return response.writeHead(302, { location: "/blob" }).end();
    if (request.url !== "/blob") return response.writeHead(404).end();
    ranges.push(request.headers.range);
    replies.shift()(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${server.address().port}/`);
  const home = mkdtempSync(join(tmpdir(), "foyer-downloads-"));
  const states = [];
  const launch = () => {
    const onChange = () => states.push(made.overview()[0].state);
    const made = new Builtin({ home, fetch: createFetch(), onChange, catalogue: [entry] });
    return made;
  };
  const builtin = launch();
  onTestFinished(async () => {
    await builtin.close();
    server.close().closeAllConnections();
    vi.useRealTimers();
    vi.unstubAllEnvs();
    rmSync(home, { recursive: true });
  });
  const path = join(home, "models", "small.gguf");
  const state = () => builtin.overview()[0].state;
  const reachHalf = () => expect.poll(state).toEqual({ status: "downloading", bytes: HALF });
  const keepPart = (bytes) => {
    mkdirSync(join(home, "models"));
    writeFileSync(`${path}.part`, bytes);
  };
  const isIntact = () => readFileSync(path).equals(CONTENT);
  return { builtin, launch, server, home, path, ranges, states, state, reachHalf, keepPart, isIntact };
}

test("nothing is fetched or written until asked, and asking twice downloads once", async () => {
  const { builtin, home, ranges, states, state, isIntact } = await setUp([whole]);
  expect([state(), builtin.list(), readdirSync(home), ranges]).toEqual([{ status: "absent" }, [], [], []]);
  await Promise.all([builtin.download("small"), builtin.download("small")]);
  await builtin.download("small");
  expect([isIntact(), ranges.length, builtin.list()]).toEqual([true, 1, [{ id: "small", name: "Small" }]]);
  expect([states[0], states.at(-1)]).toEqual([{ status: "downloading", bytes: 0 }, { status: "ready" }]);
});

test("progress is throttled, but its end is always reported", async () => {
  const { builtin, states } = await setUp([whole]);
  vi.useFakeTimers({ toFake: ["Date"] });
  await builtin.download("small");
  expect(states.map(({ bytes }) => bytes)).toEqual([0, expect.any(Number), CONTENT.length, undefined]);
});

test("a cancelled download resumes where it stopped, even after a restart", async () => {
  const { builtin, launch, ranges, state, reachHalf, isIntact } = await setUp([half, whole]);
  const download = builtin.download("small");
  await reachHalf();
  await Promise.all([builtin.cancel("small"), download]);
  expect(state()).toEqual({ status: "partial", bytes: HALF, error: null });
  await launch().download("small");
  expect([ranges, isIntact()]).toEqual([[undefined, `bytes=${HALF}-`], true]);
});

test("a lost connection is reported and resumed", async () => {
  const { builtin, server, state, reachHalf, isIntact } = await setUp([half, whole]);
  const download = builtin.download("small");
  await reachHalf();
  server.closeAllConnections();
  await expect(download).rejects.toThrow(/Cannot download Small. The connection was lost.*resume/);
  expect(state()).toEqual({ status: "partial", bytes: HALF, error: expect.stringContaining("was lost") });
  await builtin.download("small");
  expect(isIntact()).toBe(true);
});

test("a server that ignores the range is read from the start", async () => {
  const { builtin, keepPart, isIntact } = await setUp([(_, response) => response.end(CONTENT)]);
  keepPart(CONTENT.subarray(0, HALF));
  await builtin.download("small");
  expect(isIntact()).toBe(true);
});

test("a download that stopped just before its check needs no request", async () => {
  const { builtin, keepPart, ranges, isIntact } = await setUp([]);
  keepPart(CONTENT);
  await builtin.download("small");
  expect([isIntact(), ranges]).toEqual([true, []]);
});

test("two processes may download the same model at once", async () => {
  const { builtin, launch, isIntact } = await setUp([whole, whole]);
  await Promise.all([builtin.download("small"), launch().download("small")]);
  expect(isIntact()).toBe(true);
});

test.each([
  ["other bytes", (_, response) => response.end(randomBytes(CONTENT.length)), /does not match its checksum/],
  ["too many bytes", (_, response) => response.end(Buffer.concat([CONTENT, CONTENT])), /does not match its checksum/],
  ["a refusal", (_, response) => response.writeHead(403).end(), /HTTP 403.*HF_ENDPOINT/],
  ["an outage", (_, response) => response.writeHead(503).end(), /HTTP 503. Try again later/],
  ["a sign-in page", (_, response) => response.writeHead(200, { "content-type": "text/html" }).end("<p>"), /web page/],
  [
    "another range",
    (_, response) => response.writeHead(206, { "content-range": "bytes 5-6/7" }).end("ab"),
    /wrong part/,
  ],
])("%s never becomes a model, and the next try works", async (_name, reply, message) => {
  const { builtin, path, state, isIntact } = await setUp([reply, whole]);
  await expect(builtin.download("small")).rejects.toThrow(message);
  expect(existsSync(path)).toBe(false);
  expect(state()).toEqual({ status: "partial", bytes: 0, error: expect.stringMatching(message) });
  await builtin.download("small");
  expect(isIntact()).toBe(true);
});

test("a server that falls silent does not hold the download for ever", async () => {
  const asked = Promise.withResolvers();
  const { builtin } = await setUp([asked.resolve]);
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const download = builtin.download("small");
  await asked.promise;
  vi.advanceTimersByTime(120_000);
  await expect(download).rejects.toThrow(/stopped sending/);
});

test("a model too large for the disk is refused before any request", async () => {
  const { builtin, ranges } = await setUp([], { ...ENTRY, bytes: 1e18 });
  await expect(builtin.download("small")).rejects.toThrow(/needs [\d.]+ GB of disk space, and .* has [\d.]+ GB free/);
  expect(ranges).toEqual([]);
});

test("a folder that cannot be used fails the download, not the overview", async () => {
  const { builtin, home, state } = await setUp([]);
  writeFileSync(join(home, "models"), "");
  expect(state()).toEqual({ status: "absent" });
  await expect(builtin.download("small")).rejects.toThrow(/Cannot download Small.*models/);
});

test("an endpoint that is down or malformed is explained", async () => {
  const { builtin, server } = await setUp([]);
  await once(server.close(), "close");
  await expect(builtin.download("small")).rejects.toThrow(/cannot be reached: the connection was refused/);
  vi.stubEnv("HF_ENDPOINT", "mirror");
  await expect(builtin.download("small")).rejects.toThrow(/HF_ENDPOINT must be an address/);
});

test("removing deletes a running or a finished download, and never a file named by its path", async () => {
  const { builtin, home, path, state, reachHalf } = await setUp([half, whole]);
  const download = builtin.download("small");
  await reachHalf();
  await Promise.all([builtin.remove("small"), download]);
  expect(state()).toEqual({ status: "absent" });
  await builtin.download("small");
  await expect(builtin.remove(path)).rejects.toThrow(/no built-in model/);
  expect(state()).toEqual({ status: "ready" });
  await builtin.remove("small");
  expect(readdirSync(join(home, "models"))).toEqual([]);
});

test.each([
  [4, undefined],
  [8, "qwen3-4b"],
  [16, "qwen3-8b"],
  [32, "qwen3-30b-a3b"],
])("a machine with %i GiB is recommended %s", (gibibytes, id) => {
  const overview = new Builtin({ home: join(tmpdir(), "foyer-no-home"), memoryBytes: gibibytes * 2 ** 30 }).overview();
  expect(overview.filter((it) => it.isRecommended).map((it) => it.id)).toEqual(id ? [id] : []);
  expect(overview.findLast((it) => it.fitsMemory)?.id).toBe(id);
});
