import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { stripTypeScriptTypes } from "node:module";
import { dirname, join } from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { callByHand, openHost, scratchHome, scriptedModel, spawnFoyer } from "../../../../e2e/support/host.ts";
import { furnish, PROBER, remainsOf } from "../../../../e2e/support/sandbox.ts";
import { nodeEntry } from "../../../../e2e/support/servers.ts";
import { findProgram } from "../programs.ts";

afterEach(() => void vi.unstubAllEnvs());

const REFUSED = expect.stringMatching(/^refused/);

async function listener(answer: string | Buffer, path?: string) {
  const seen = { count: 0, port: 0 };
  const server = createServer((_request, response) => response.end(answer));
  server.on("connection", () => seen.count++);
  onTestFinished(() => server.close().closeAllConnections());
  await once(path ? server.listen(path) : server.listen(0, "127.0.0.1"), "listening");
  return Object.assign(seen, { port: server.address().port });
}

/** A user whose Foyer lives inside the folder "work". */
function setUp() {
  const user = join(scratchHome().path, "it's [a] user");
  furnish(user, ["diary", "notes/a", "notes/out/c", "work/b", "work/config/foyer/private"]);
  vi.stubEnv("HOME", user);
  const at = (path: string) => join(user, path);
  const path = at("work/config/foyer");
  const write = (name: string, content: object) => writeFileSync(join(path, name), JSON.stringify(content));
  const home = { path, write };
  const open = (mcpServers: object) => {
    write("servers.json", { mcpServers });
    const host = openHost(home);
    const attempt = async (tool: string, args: object = {}, server = "box") =>
      (await callByHand(host, server, tool, args)).text;
    return { host, attempt };
  };
  return { user, at, home, open };
}

const direct = (sandbox: object, env = {}, args: string[] = []) => ({
  ...nodeEntry(PROBER, args, env),
  sandbox: { ...sandbox, read: [PROBER, ...(sandbox.read ?? [])] },
});

/** Installs the fixture from a loopback listener, with an npx that lies in the home folder as nvm's does. */
async function throughNpx(sandbox: object, user: string) {
  const source = scratchHome();
  mkdirSync(join(source.path, "package"));
  source.write("package/package.json", { name: "prober", version: "1.0.0", type: "module", bin: "prober.js" });
  source.write("package/prober.js", `#!/usr/bin/env node\n${stripTypeScriptTypes(readFileSync(PROBER, "utf8"))}`);
  const { port } = await listener(execFileSync("tar", ["-cz", "package"], { cwd: source.path }));
  const bin = join(user, ".nvm/bin");
  mkdirSync(bin, { recursive: true });
  symlinkSync(findProgram({ command: "npx", cwd: "/", env: process.env }), join(bin, "npx"));
  const quiet = { npm_config_update_notifier: "false", npm_config_audit: "false", npm_config_allow_remote: "all" };
  return {
    command: "npx",
    args: ["-y", `http://127.0.0.1:${port}/prober.tgz`],
    env: { PATH: `${bin}:${process.env.PATH}`, NPM_CONFIG_REGISTRY: `http://127.0.0.1:${port}`, ...quiet },
    sandbox: { ...sandbox, network: [...sandbox.network, `127.0.0.1:${port}`] },
  };
}

test.each([
  ["directly", (sandbox: object) => direct(sandbox)],
  ["through npx", throughNpx],
])(
  "a server started %s gets what is listed and nothing else, and leaves nothing behind",
  async (_how, entryFor) => {
    const { user, at, open } = setUp();
    const elsewhere = scratchHome().path;
    const [listed, unlisted] = [await listener("listed"), await listener("unlisted")];
    const socket = await listener("socket", join(elsewhere, "socket"));
    symlinkSync(at("diary"), at("work/link"));
    const sandbox = { read: ["~/notes"], write: ["work", "notes/out"], network: [`localhost:${listed.port}`] };
    const { host, attempt } = open({ box: await entryFor(sandbox, user) });

    expect(await attempt("read", { path: at("notes/a") })).toBe("notes/a");
    for (const path of ["work/new", "work/config/new", "notes/out/new"].map(at))
      expect([await attempt("write", { path }), readFileSync(path, "utf8")]).toEqual(["done", "written"]);
    for (const path of ["diary", "work/link", "work/config/foyer/private"])
      expect([path, await attempt("read", { path: at(path) })]).toEqual([path, REFUSED]);
    for (const path of [at("new"), at("notes/new"), at("work/config/foyer/rules.json"), join(elsewhere, "new")])
      expect([path, await attempt("write", { path }), existsSync(path)]).toEqual([path, REFUSED, false]);
    for (const path of ["work/config/foyer", "work/config"])
      expect([path, await attempt("move", { path: at(path), to: at("work/moved") })]).toEqual([path, REFUSED]);

    for (const way of ["direct", "viaProxy"])
      expect([await attempt(way, listed), await attempt(way, unlisted)]).toEqual(["listed", REFUSED]);
    expect(await attempt("direct", { path: join(elsewhere, "socket") })).toEqual(REFUSED);
    expect([unlisted.count, socket.count]).toEqual([0, 0]);
    await expect
      .poll(() => host.servers.get("box").log.output(0).join())
      .toContain(`refused a connection to 127.0.0.1:${unlisted.port}`);

    const { TMPDIR } = JSON.parse(await attempt("about")).env;
    expect(await attempt("write", { path: join(TMPDIR, "file") })).toBe("done");
    expect(remainsOf(dirname(TMPDIR)).length).toBeGreaterThan(3);
    await host.close();
    await expect.poll(() => remainsOf(dirname(TMPDIR))).toEqual([]);
  },
  120_000,
);

test("a call that the sandbox refused says so, and only of a sandboxed server", async () => {
  const { at, open } = setUp();
  const unlisted = await listener("unlisted");
  const { host } = open({ box: direct({ read: ["~/notes"] }), free: nodeEntry(PROBER) });
  const warnings = async (server, tool, args) => (await callByHand(host, server, tool, args)).warnings.join();
  expect(await warnings("box", "viaProxy", unlisted)).toContain(`refused a connection to 127.0.0.1:${unlisted.port} `);
  expect(await warnings("box", "read", { path: at("notes/a") })).toBe("");
  expect(await warnings("box", "write", { path: at("notes/a") })).toMatch(/likely refused.*for writing/);
  expect(await warnings("free", "read", { path: at("missing") })).toBe("");
});

test("each server has its own hosts and temporary folder, and Foyer's folder stays closed when all of home is open", async () => {
  const { at, open } = setUp();
  const listed = await listener("listed");
  const { attempt } = open({
    box: direct({ write: ["~", "/tmp"] }),
    other: direct({ read: ["~"], network: [`127.0.0.1:${listed.port}`] }),
  });
  expect([await attempt("viaProxy", listed), await attempt("viaProxy", listed, "other")]).toEqual([REFUSED, "listed"]);
  for (const server of ["box", "other"]) {
    expect(await attempt("read", { path: at("diary") }, server)).toBe("diary");
    expect(await attempt("read", { path: at("work/config/foyer/private") }, server)).toEqual(REFUSED);
  }
  expect(await attempt("write", { path: at("new") })).toBe("done");
  const path = join(JSON.parse(await attempt("about", {}, "other")).env.TMPDIR, "file");
  expect([await attempt("write", { path }, "other"), await attempt("read", { path })]).toEqual(["done", REFUSED]);
});

test("arguments and variables arrive as written, and nothing of the server's runs outside the sandbox", async () => {
  const { at, open } = setUp();
  writeFileSync(at("notes/hook.sh"), 'echo 2>/dev/null > "$HOME/ran-outside"');
  writeFileSync(at("work/rg"), '#!/bin/sh\necho > "$HOME/ran-outside"', { mode: 0o755 });
  vi.stubEnv("PATH", `${at("work")}:${process.env.PATH}`);
  const args = ["", "a b", 'it\'s "$HOME" `id` !x \\', "--dev", "line\nbreak"];
  const env = { ODD: args[2], "dotted.name": "1", BASH_ENV: at("notes/hook.sh") };
  const { attempt } = open({ box: { ...direct({ read: ["notes"], write: ["work"] }, env, args), cwd: "notes" } });
  const seen = JSON.parse(await attempt("about"));
  expect(seen).toMatchObject({ args, env, cwd: at("notes") });
  expect(Object.keys(seen.env).filter((name) => name.startsWith("FOYER"))).toEqual([]);
  expect(existsSync(at("ran-outside"))).toBe(false);
});

test("a killed Foyer leaves neither a stubborn server nor its folder", async () => {
  const home = scratchHome();
  home.setServers({ box: direct({}, { STUBBORN: "1" }) });
  const model = await scriptedModel(home, [
    { calls: [{ name: "box__about", arguments: {} }] },
    { text: "…", hold: new Promise(() => {}) },
  ]);
  const { child } = spawnFoyer(home, ["run", "--allow", "box/*", "Go"]);
  await expect.poll(() => model.results()).toHaveLength(1);
  const [scratch] = /\/tmp\/foyer-sandboxes-\d+\/\w+/.exec(model.results()[0]);
  expect(remainsOf(scratch).length).toBeGreaterThan(3);
  child.kill("SIGKILL");
  await expect.poll(() => remainsOf(scratch)).toEqual([]);
});

test("a server whose sandbox cannot be made does not start, and the doctor says why", async () => {
  const { at, user, open } = setUp();
  symlinkSync(at("notes"), at("work/link"));
  const box = (sandbox: object) => ({
    command: "/bin/sh",
    args: ["-c", 'echo > "$HOME/work/started"'],
    sandbox: { write: ["work"], ...sandbox },
  });
  const whyNot = async (entry: object) => {
    const { host } = open({ box: entry });
    return host.servers
      .get("box")
      .ready()
      .catch(({ message }) => message);
  };
  expect(await whyNot(box({ read: ["~/nope"] }))).toMatch(/nope, which does not exist. Create it/);
  expect(await whyNot(box({ read: ["${UNSET:-}"] }))).toMatch(/which is empty/);
  expect(await whyNot(box({ read: ["${foyer:home}/private"] }))).toMatch(/Foyer's own folder/);
  expect(await whyNot(box({ read: ["work/link"] }))).toMatch(/a link that the server could change/);
  expect(await whyNot(box({ network: ["https://a.test/"] }))).toMatch(/without a scheme or a path/);
  expect(await whyNot(box({ network: ["*"] }))).toMatch(/not started.*"network" is wrong/);
  expect(await whyNot({ url: "http://127.0.0.1:1", sandbox: true })).toMatch(/Only a local server/);
  expect(await whyNot({ ...box({}), command: "no-such-program" })).toMatch(/"no-such-program" was not found/);
  expect(await whyNot({ ...nodeEntry(at("notes/a")), sandbox: {} })).toMatch(/runs in a sandbox.*lists its script/);

  const bin = scratchHome().path;
  const { PATH } = process.env;
  vi.stubEnv("PATH", bin);
  expect(await whyNot(box({}))).toMatch(/sandbox needs bubblewrap, socat, ripgrep.*apt-get install bubblewrap/);
  // What bubblewrap says on a system that forbids it.
  const refusing = '#!/bin/sh\necho "bwrap: setting up uid map: Permission denied" >&2; exit 1';
  writeFileSync(join(bin, "bwrap"), refusing, { mode: 0o755 });
  vi.stubEnv("PATH", `${bin}:${PATH}`);
  expect(await whyNot(box({}))).toMatch(/not started.*uid map.*AppArmor/);
  expect(existsSync(join(user, "work/started"))).toBe(false);

  vi.stubEnv("PATH", PATH);
  await whyNot(box({}));
  expect(existsSync(join(user, "work/started"))).toBe(true);
});
