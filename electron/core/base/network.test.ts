import { createServer } from "node:http";
import { expect, test } from "vitest";
import { addressOf } from "../../../e2e/fixtures/remote.ts";
import { createFetch, networkFaultOf } from "./network.ts";

const failed = (syscall, code) => Object.assign(new Error(`${syscall} ${code}`), { syscall, code });
const gathered = (...errors) => Object.assign(new AggregateError(errors), { code: errors[0].code });

test.each([
  [failed("connect", "ENETUNREACH"), "no connection could be made (ENETUNREACH)"],
  [
    gathered(failed("connect", "ETIMEDOUT"), failed("connect", "ENETUNREACH")),
    "no connection could be made (ETIMEDOUT)",
  ],
  [failed("read", "ETIMEDOUT"), "read ETIMEDOUT (ETIMEDOUT)"],
])("a fault is put in plain words: %s", (cause, reason) => {
  expect(networkFaultOf(new TypeError("fetch failed", { cause }))).toMatchObject({ reason });
});

async function closedAddress() {
  const server = createServer();
  const url = await addressOf(server);
  server.close();
  return url;
}

const post = (url, fetch = createFetch()) => fetch(url, { method: "POST", body: "x" }).then(() => null, networkFaultOf);
const secure = (url) => url.replace("http", "https");

test("a request has not left if its connection or its handshake failed", async () => {
  const plain = await addressOf(createServer());
  const hangsUp = await addressOf(createServer().on("connection", (socket) => socket.resetAndDestroy()));
  for (const url of [await closedAddress(), secure(plain), secure(hangsUp)])
    expect(await post(url), url).toMatchObject({ isBeforeSending: true });
});

test("a request has left although the address that it was redirected to refuses", async () => {
  const location = await closedAddress();
  const url = await addressOf(createServer((_, response) => response.writeHead(303, { location }).end()));
  expect(await post(url)).toMatchObject({ code: "ECONNREFUSED", isBeforeSending: false });
});

test("a request may have left on a connection that was used before", async () => {
  const sockets = [];
  const server = createServer(({ socket }, response) =>
    sockets.push(socket) > 1 && socket === sockets[0] ? socket.resetAndDestroy() : response.end(),
  );
  const [url, fetch] = [await addressOf(server), createFetch()];
  await post(url, fetch);
  await expect.poll(() => post(url, fetch)).toMatchObject({ isBeforeSending: false });
});
