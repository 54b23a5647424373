import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { addressOf, sendJson } from "../../../../e2e/fixtures/remote.ts";
import {
  callByHand,
  foyer,
  httpFixture,
  openHost,
  scratchHome,
  scriptedModel,
  spawnFoyer,
} from "../../../../e2e/support/host.ts";
import { NO_KEYCHAIN, startKeychain } from "../../../../e2e/support/keychain.ts";
import { readCalls } from "../../../../e2e/support/servers.ts";
import { playBrowser, ROBOT, startProtectedServer, WRITE } from "../../../../e2e/support/sign-in.ts";

vi.stubEnv("DBUS_SESSION_BUS_ADDRESS", NO_KEYCHAIN.DBUS_SESSION_BUS_ADDRESS);

async function setUp(options: Parameters<typeof startProtectedServer>[0] = {}, entry = {}) {
  const home = scratchHome();
  const server = await startProtectedServer({ log: home.log, ...options });
  onTestFinished(server.stop);
  home.setServers({ box: { url: server.url, ...entry }, twin: { url: server.url } });
  const opened: string[] = [];
  const browser = { play: playBrowser };
  const openLink = async (url: string) => void (opened.push(url) && (await browser.play(url)));
  const host = openHost(home, { openLink, allowed: ["*"] });
  await host.secrets.chooseFile();
  const signIn = () => host.servers.signIn("box").then(() => host.servers.get("box").ready());
  return {
    home,
    server,
    host,
    opened,
    browser,
    signIn,
    echo: (it = host) => callByHand(it, "box", "echo", { text: "hi" }),
  };
}

test.each(["modern", "legacy"] as const)(
  "%s: two processes with five calls each survive expiry on one refresh",
  async (kind) => {
    const { home, server, host, signIn, echo, opened } = await setUp({ kind });
    await expect(echo()).rejects.toThrow("foyer login box");
    expect([host.servers.get("box").status, opened]).toEqual(["needs_login", []]);
    await signIn();
    const second = openHost(home);
    await echo(second);

    await server.expire();
    const calls = await Promise.all([host, second].flatMap((it) => Array.from({ length: 5 }, () => echo(it))));
    expect(calls.map(({ status }) => status)).toEqual(Array(10).fill("succeeded"));
    expect(server.grants).toEqual(["authorization_code", "refresh_token"]);
    expect(readCalls(home.log)).toHaveLength(11);
  },
);

test("a token belongs to one entry at one address, is stored only sealed, and outdates what was listed with another", async () => {
  const { home, server, host, signIn } = await setUp();
  await signIn();
  const changed = [];
  host.events.subscribe((event) => event.type === "library_changed" && changed.push(event.server));
  const lastLogId = host.servers.get("box").log.lastId;
  // It may be someone else's account now.
  await signIn();
  expect(host.servers.get("box").log.after(lastLogId)).toContainEqual(
    expect.objectContaining({ method: "tools/list" }),
  );
  expect(changed).toEqual(["box"]);
  await expect(host.servers.get("twin").ready()).rejects.toThrow("sign in");
  const stored = ["foyer.db", "foyer.db-wal", "secrets.json"]
    .map((file) => readFileSync(join(home.path, file), "latin1"))
    .join();
  expect(stored).not.toContain(server.issuedAccessTokens()[0]);

  const elsewhere = new URL((await httpFixture("modern")).url);
  expect(await host.servers.get("box").account.credentialsFor(elsewhere)).toBeUndefined();
  await host.servers.signOut("box");
  await expect(host.servers.get("box").ready()).rejects.toThrow("sign in");
  expect(JSON.parse(home.read("secrets.json"))).toEqual({});
});

test("a token whose time has passed is renewed before it is sent", async () => {
  const { server, signIn, echo } = await setUp();
  await signIn();
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 3_590_000 });
  onTestFinished(() => void vi.useRealTimers());
  expect((await echo()).status).toBe("succeeded");
  expect(server.grants).toEqual(["authorization_code", "refresh_token"]);
});

test("an issuer that is out of reach costs no sign-in", async () => {
  const { server, signIn, echo, opened } = await setUp();
  await signIn();
  await server.expire();
  server.state.isIssuerDown = true;
  expect(await echo()).toMatchObject({
    status: "failed",
    problem: { message: expect.stringContaining("could not be renewed") },
  });
  server.state.isIssuerDown = false;
  await expect.poll(async () => (await echo()).status).toBe("succeeded");
  expect(opened).toHaveLength(1);
});

test.each([
  ["more scope", "write_note", WRITE],
  ["a new sign-in", "echo", "expired or was revoked"],
])("a call that needs %s waits, says why, and runs once after consent", async (_need, tool, why) => {
  const { home, server, host, signIn, opened } = await setUp();
  await scriptedModel(home, [{ calls: [{ name: `box__${tool}`, arguments: { text: "a" } }] }, { text: "Done." }]);
  host.files.settings.reload();
  await signIn();
  if (tool === "echo") await server.revoke();
  const { api } = host;
  const { id } = await api.chats.send({
    chatId: null,
    text: "Go",
    attachments: [],
    switchedOff: [{ server: "twin", tool: null }],
  });
  await api.chats.paused(id);
  const [call] = api.chats.page(id).calls;
  expect(call).toMatchObject({
    status: "awaiting_approval",
    reason: expect.stringContaining(why),
    problem: { kind: "needs_sign_in" },
  });
  expect([opened.length, readCalls(home.log)]).toEqual([1, []]);

  await api.calls.decide(call.id, { action: "allow", scope: "once" });
  await api.chats.paused(id);
  expect(api.chats.page(id)).toMatchObject({
    chat: { status: "done" },
    calls: [{ status: "succeeded", problem: null }],
  });
  expect([opened.length, readCalls(home.log).length]).toEqual([2, 1]);
});

test.each([
  [{ code_challenge_methods_supported: undefined }, "PKCE"],
  [{ authorization_endpoint: "file:///etc/hosts" }, "not an https address"],
  [{ registration_endpoint: "ftp://127.0.0.1/register" }, "not an https address"],
  [{ registration_endpoint: undefined }, '"clientId"'],
])("no browser opens for an issuer with %j", async (metadata, reason) => {
  const { server, signIn, opened } = await setUp();
  server.state.metadata = metadata;
  await expect(signIn()).rejects.toThrow(reason);
  expect(opened).toEqual([]);
});

test("the callback ignores a wrong state and works once, and a refusal or Cancel ends the wait", async () => {
  const { server, host, signIn, browser } = await setUp();
  let callback = "";
  browser.play = async (url) => {
    callback = new URL(url).searchParams.get("redirect_uri") ?? "";
    const forged = await fetch(`${callback}?code=x&state=wrong`);
    return forged.status === 400 ? playBrowser(url) : "";
  };
  await signIn();
  await expect(fetch(callback)).rejects.toThrow("fetch failed");

  server.state.refuses = true;
  await expect(signIn()).rejects.toThrow("access_denied");
  browser.play = async () => String(host.servers.get("box").account.cancelSignIn());
  await expect(signIn()).rejects.toThrow("cancelled");
  expect(host.servers.get("box").describe().signIn).toEqual({ status: "signed_in" });
});

test("sign-ins at the same time share one visit to the browser, and one for more scope follows it", async () => {
  const { host, opened, browser } = await setUp();
  const { account } = host.servers.get("box");
  const signIn = vi.spyOn(account, "signIn");
  browser.play = async (url) => {
    await vi.waitUntil(() => signIn.mock.calls.length === 3, 20_000);
    return playBrowser(url);
  };
  const first = host.servers.signIn("box");
  await expect.poll(() => opened).toHaveLength(1);
  await Promise.all([first, host.servers.signIn("box"), host.servers.signIn("box", [WRITE])]);
  expect([opened.length, await account.covers([WRITE])]).toEqual([2, true]);

  browser.play = async () => "";
  const both = Promise.allSettled([host.servers.signIn("box"), host.servers.signIn("box", ["other"])]);
  await expect.poll(() => [signIn.mock.calls.length, opened.length]).toEqual([5, 3]);
  account.cancelSignIn();
  expect((await both).map(({ reason }) => reason.message)).toEqual(
    Array(2).fill("The sign-in failed. It was cancelled."),
  );
  expect(opened).toHaveLength(3);
});

test("client credentials need no person, also for more scope, and a wrong secret is named", async () => {
  const { home, server, host, echo, opened } = await setUp({}, { oauth: ROBOT });
  await echo();
  await server.expire();
  expect((await callByHand(host, "box", "write_note", { text: "a" })).status).toBe("succeeded");
  expect([opened, new Set(server.grants)]).toEqual([[], new Set(["client_credentials"])]);

  home.setServers({ box: { url: server.url, oauth: { ...ROBOT, clientSecret: "wrong" } } });
  await expect(openHost(home).servers.get("box").ready()).rejects.toThrow("client credentials were refused");
});

test("an entry's client does not follow its server to another issuer, until the person signs out", async () => {
  const granted = { first: 0, second: 0 };
  let issuer = "first";
  const url = await addressOf(
    createServer(({ url: path }, response) => {
      const [origin, name] = [new URL(url).origin, /first|second/.exec(path)?.[0]];
      const base = `${origin}/${name}`;
      if (path === "/mcp") return response.writeHead(401).end();
      if (!name) return sendJson(response, { resource: url, authorization_servers: [`${origin}/${issuer}`] });
      if (path.endsWith("/token"))
        return sendJson(response, { access_token: `token-${++granted[name]}`, token_type: "Bearer" });
      const endpoints = { authorization_endpoint: base, token_endpoint: `${base}/token` };
      return sendJson(response, { issuer: base, ...endpoints, response_types_supported: ["code"] });
    }),
  );
  const home = scratchHome();
  home.setServers({ box: { url, oauth: { ...ROBOT, grant: "client_credentials" } } });
  const { servers } = openHost(home);
  await servers.connectAll();
  issuer = "second";
  await expect(openHost(home).servers.get("box").ready()).rejects.toThrow(/belongs to \S+first.*foyer logout box/);
  await expect(servers.signIn("box")).rejects.toThrow(/belongs to \S+first.*foyer logout box/);
  expect(granted).toEqual({ first: 1, second: 0 });
  await servers.signOut("box");
  await servers.connectAll();
  expect(granted).toEqual({ first: 1, second: 1 });
});

test("login and logout work from the command line, under a real keychain", async () => {
  const [home, server, keychain] = [scratchHome(), await startProtectedServer(), await startKeychain()];
  onTestFinished(() => void Promise.all([server.stop(), keychain.stop()]));
  home.setServers({ box: { url: server.url } });
  expect((await foyer(home, ["login", "box"], { env: NO_KEYCHAIN })).stderr).toContain("no keychain");

  const env = { ...keychain.env, BROWSER: "true" };
  const status = async () => (await foyer(home, ["servers", "--json"], { env })).json[0].status;
  expect(await status()).toBe("needs_login");
  const login = spawnFoyer(home, ["login", "box"], { env });
  await expect.poll(login.stderr).toMatch(/http\S+\n/);
  await playBrowser(/http\S+/.exec(login.stderr())?.[0] ?? "");
  expect((await login.finished).code).toBe(0);
  expect(await status()).toBe("ready");
  await foyer(home, ["logout", "box"], { env });
  expect(await status()).toBe("needs_login");
});
