import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { createServer as createSecureServer, getCACertificates, setDefaultCACertificates } from "node:tls";
import { expect, onTestFinished, test } from "vitest";
import { remoteServer } from "../../../../e2e/fixtures/remote.ts";
import { callByHand, openHost, scratchHome } from "../../../../e2e/support/host.ts";

/** Passes each connection on to a port. */
async function relay(create, port) {
  const sockets = [];
  const server = create((socket) => {
    const onward = connect(port, "127.0.0.1");
    for (const end of [socket, onward]) end.on("error", () => {}).on("close", () => onward.destroy());
    socket.pipe(onward).pipe(socket);
    sockets.push(socket);
  });
  onTestFinished(() => void server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { server, sockets, port: server.address().port };
}

function trustedCertificate(home) {
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -keyout key -out cert";
  const options = { cwd: home.path, stdio: "ignore" };
  execFileSync("openssl", [...request.split(" "), "-addext", "subjectAltName=IP:127.0.0.1"], options);
  setDefaultCACertificates([...getCACertificates("default"), home.read("cert")]);
  return { key: home.read("key"), cert: home.read("cert") };
}

test("a call is not sent again when TLS breaks after the server has received it", async () => {
  const home = scratchHome();
  const badRecord = Buffer.concat([Buffer.from([23, 3, 3, 0, 32]), Buffer.alloc(32)]);
  const remote = await remoteServer("2026-07-28", {
    "tools/call": () => {
      for (const socket of lenient.sockets) socket.write(badRecord);
    },
  });
  const certificate = trustedCertificate(home);
  const tls = await relay((listener) => createSecureServer(certificate, listener), new URL(remote.url).port);
  const lenient = await relay(createServer, tls.port);
  home.setServers({ box: { url: `https://127.0.0.1:${lenient.port}/mcp`, timeoutSeconds: 20 } });
  const { status, problem } = await callByHand(openHost(home), "box", "write");
  expect([status, problem?.kind, remote.count("tools/call")]).toEqual(["outcome_unknown", "connection_lost", 1]);
});

test("a call whose second round cannot connect does not count as unsent", async () => {
  const home = scratchHome();
  const remote = await remoteServer("2026-07-28", {
    "tools/call": (_, response) => {
      lenient.server.close();
      response.on("finish", () => setTimeout(() => lenient.sockets.map((socket) => socket.end()), 50));
      return { resultType: "input_required", requestState: "half done" };
    },
  });
  const lenient = await relay(createServer, new URL(remote.url).port);
  home.setServers({ box: { url: `http://127.0.0.1:${lenient.port}/mcp` } });
  expect(await callByHand(openHost(home), "box", "write")).toMatchObject({
    status: "outcome_unknown",
    startedAt: expect.any(Number),
    problem: { message: expect.stringContaining("had begun the call") },
  });
});
