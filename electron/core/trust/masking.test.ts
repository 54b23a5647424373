import { expect, onTestFinished, test, vi } from "vitest";
import { pdfBase64 } from "../../../e2e/fixtures/paper.ts";
import { remoteServer } from "../../../e2e/fixtures/remote.ts";
import { callByHand, oddServer, openHost, scratchHome, scriptedModel } from "../../../e2e/support/host.ts";
import { stagedServer } from "../../../e2e/support/staged.ts";
import { fingerprint } from "../base/fingerprint.ts";
import { SealedRecord } from "../secrets/sealed-record.ts";
import { Secrets } from "../secrets/secrets.ts";

const keyOf = (name: string) => `x7Kq2mVb9TzR-${name}`;
const KEY = keyOf("other");
const OTHER = { command: "other", env: { API_TOKEN: KEY }, disabled: true };
const reply = (host, result) => callByHand(host, "box", "reply", { response: { result } });

function besideOther(entry: object) {
  const home = scratchHome();
  home.setServers({ box: entry, other: OTHER });
  return openHost(home);
}

test("values that could be ordinary data stay in results and errors, even when they are stored as secrets", async () => {
  const home = scratchHome();
  const entry = oddServer();
  const env = { ...entry.env, GIT_AUTHOR_NAME: "${secret:a}", MAX_TOKENS: "${secret:b}", PASSWORD: "${secret:c}" };
  home.setServers({ box: { ...entry, env } });
  home.write("secrets.json", { a: "Alice Smith", b: "100000", c: "postgres" });
  const host = openHost(home);
  const message = "Owner: Alice Smith, Budget: 1000000, in postgres";
  expect((await reply(host, message)).text).toBe(message);
  const failed = await callByHand(host, "box", "reply", { response: { error: { code: 1, message } } });
  expect(failed.problem.message).toContain(message);
});

test("every key of the home is masked, though nothing that uses it has started", async () => {
  const home = scratchHome();
  vi.stubEnv("OTHER_TOKEN", keyOf("variable"));
  onTestFinished(() => vi.unstubAllEnvs());
  home.write(".env", `TOKEN=${keyOf("file")}`);
  home.write("secrets.json", { unused: keyOf("stored"), header: `Bearer ${keyOf("part")}` });
  home.write("settings.json", { providers: { p: { type: "openai", apiKey: keyOf("provider") } } });
  home.setServers({
    box: oddServer(),
    off: { ...OTHER, cwd: home.path, envFile: ".env", args: ["--key", keyOf("argument"), "${UNSET}"] },
    idle: { url: `https://idle.example/?key=${keyOf("query")}`, headers: { Authorization: "Bearer ${OTHER_TOKEN}" } },
  });
  const host = openHost(home);
  await new SealedRecord(`sign-in-${fingerprint("idle")}`, host.store.signIns, {
    set: async (name, key) => home.write("secrets.json", { ...JSON.parse(home.read("secrets.json")), [name]: key }),
  }).write({ accessToken: keyOf("access"), refreshToken: keyOf("refresh") });
  const names = "other variable file stored part provider argument query access refresh".split(" ");
  const { text } = await reply(host, names.map((name) => `${name} ${keyOf(name)}`).join());
  expect(text).toBe(names.map((name) => `${name} [secret]`).join());
});

test("the keychain is left alone where no secret is referred to", async () => {
  const get = vi.spyOn(Secrets.prototype, "get");
  onTestFinished(() => get.mockRestore());
  expect((await reply(besideOther(oddServer()), KEY)).text).toBe("[secret]");
  expect(get).not.toHaveBeenCalled();
});

test("a key is masked wherever it stands in a result", async () => {
  const host = besideOther(oddServer());
  const resource = (mimeType, blob) => ({ type: "resource", resource: { uri: "x://a", mimeType, blob } });
  const { result } = await reply(host, {
    content: [
      { type: "text", text: `${KEY.slice(0, 5)}\u001b[31m${KEY.slice(5)}` },
      resource("application/octet-stream", btoa(`A=${KEY}`)),
      resource("application/pdf", pdfBase64(KEY)),
    ],
    structuredContent: { [KEY]: 1 },
  });
  expect(host.store.contents.get(result.id)).toMatchObject({
    blocks: [{ text: "[secret]" }, { blob: btoa("A=[secret]") }, { text: "[Page 1 of 1]\n[secret]" }],
    structured: { "[secret]": 1 },
  });
  expect(JSON.stringify((await reply(host, { taskId: KEY, nextCursor: KEY })).raw)).not.toContain(KEY);
  expect(JSON.stringify(host.servers.get("box").log.after(0))).not.toContain(KEY.slice(5));
});

test("a server gets its own cursors, addresses and state back, and its questions and errors are masked", async () => {
  const uri = `x://report?token=${KEY}`;
  const received = [];
  const question = { method: "elicitation/create", params: { message: `Use ${KEY}?`, requestedSchema: {} } };
  const { url } = await remoteServer(
    "2026-07-28",
    {
      "resources/list": ({ params }) =>
        params.cursor === KEY ? { resources: [{ uri, name: "Report" }] } : { resources: [], nextCursor: KEY },
      "resources/read"({ params }) {
        received.push(params);
        return params.requestState
          ? { contents: [{ uri, text: KEY }] }
          : { resultType: "input_required", requestState: KEY, inputRequests: { [KEY]: question } };
      },
      "prompts/get": ({ id }, response) =>
        void response
          .writeHead(200, { "content-type": "application/json" })
          .end(JSON.stringify({ jsonrpc: "2.0", id, error: { code: 1, message: `Refused ${KEY}` } })),
    },
    { resources: {}, prompts: {} },
  );
  const host = besideOther({ url });
  const { resourcesAndPrompts } = await host.servers.get("box").ready();
  const [listed] = await resourcesAndPrompts.resources();
  expect(listed.uri).toBe("x://report?token=[secret]");
  const reading = resourcesAndPrompts.readResource(listed.uri);
  await expect.poll(() => host.questions.list()).toMatchObject([{ message: "Use [secret]?" }]);
  await host.questions.reply(host.questions.list()[0].id, { action: "accept", content: {} });
  expect((await reading).blocks).toMatchObject([{ text: "[secret]" }]);
  expect(received).toMatchObject([{ uri }, { uri, requestState: KEY, inputResponses: { [KEY]: {} } }]);
  await expect(resourcesAndPrompts.getPrompt("any", {})).rejects.toThrow("Refused [secret]");
});

test("a request for the model that a server sends by itself is masked", async () => {
  const messages = [{ role: "user", content: { type: "text", text: KEY } }];
  const request = { jsonrpc: "2.0", id: "s", method: "sampling/createMessage", params: { messages, maxTokens: 9 } };
  const home = scratchHome();
  home.setServers({ box: oddServer(), other: OTHER });
  await scriptedModel(home, []);
  const host = openHost(home);
  await host.handCalls.start("box", "reply", JSON.stringify({ raw: JSON.stringify(request) }));
  await expect
    .poll(() => host.questions.list())
    .toMatchObject([{ messages: [{ content: { blocks: [{ text: "[secret]" }] } }] }]);
});

test("an attached file reaches the model without the home's keys", async () => {
  const home = scratchHome();
  home.setServers({ other: OTHER });
  const model = await scriptedModel(home, [{ text: "Read." }]);
  const { api } = openHost(home);
  const files = [{ name: ".env", bytes: Buffer.from(`TOKEN=${KEY}`) }];
  await api.chats.paused((await api.chats.send({ chatId: null, text: "", attachments: [], files })).id);
  expect(JSON.stringify(model.requests)).toContain("TOKEN=[secret]");
});

test("a tool's description is masked, a default that holds a key is left out, and its choices stay", async () => {
  const tool = (description, more) => ({
    name: "ask",
    description,
    inputSchema: { properties: { default: { enum: [KEY], ...more } } },
  });
  const box = besideOther(oddServer({ pages: { "": { tools: [tool(KEY, { default: KEY })] } } })).servers.get("box");
  await box.ready();
  expect(box.tools).toEqual([tool("[secret]", {})]);
});

/** Runs of one home, each with its own secrets and with a server that says `word` in a tool and its instructions. */
function runs() {
  const home = scratchHome();
  const part = (word) => ({ instructions: `Uses ${word}.`, tools: [{ name: "ask", description: `Asks ${word}.` }] });
  const server = stagedServer(home.path, "box", part(""));
  home.setServers({ box: server.entry, user: { command: "a", args: ["${secret:a:-}"], disabled: true } });
  let chatId: string;
  return async (word: string, secrets: object) => {
    server.play(part(word));
    home.write("secrets.json", secrets);
    const host = openHost(home);
    const box = host.servers.get("box");
    await host.variables.secret("a");
    await box.ready();
    const call = { server: "box", tool: "ask", fingerprint: box.fingerprintOf(box.tools[0]) };
    if (!chatId) {
      await scriptedModel(home, [{ text: "Hello." }]);
      host.files.settings.reload();
      chatId = (await host.api.chats.send({ chatId: null, text: "Hi", attachments: [] })).id;
      host.store.grants.add(chatId, call);
    }
    const found = [
      box.tools[0].description,
      host.trust.changes().length,
      host.store.grants.of(chatId).some(({ fingerprint }) => fingerprint === call.fingerprint),
    ];
    await host.close();
    return found;
  };
}

test("a secret that comes or goes changes no server and voids no grant, but a new description does", async () => {
  const run = runs();
  expect(await run(KEY, {})).toEqual([`Asks ${KEY}.`, 0, true]);
  expect(await run(KEY, { a: KEY })).toEqual(["Asks [secret].", 0, true]);
  expect(await run(KEY, {})).toEqual([`Asks ${KEY}.`, 0, true]);
  expect(await run(`${KEY} and more`, { a: KEY })).toEqual(["Asks [secret] and more.", 2, false]);
});

test("what was accepted with an ordinary password masked stays accepted once the word shows", async () => {
  const run = runs();
  await run("[secret]", {});
  expect(await run("postgres", { a: "postgres" })).toEqual(["Asks postgres.", 0, true]);
});

test("secrets are listed with their users, and replacing or removing one restarts only those", async () => {
  const home = scratchHome();
  const [user, other] = ["user", "other"].map((name) => stagedServer(home.path, name, { tools: [] }));
  home.setServers({ user: { ...user.entry, env: { ...user.entry.env, A: "${secret:a}" } }, other: other.entry });
  home.write("settings.json", { providers: { p: { type: "openai", apiKey: "${secret:p}" } } });
  home.write("secrets.json", { a: KEY, word: "postgres", [`sign-in-${fingerprint("user")}`]: "key" });
  const { homeSecrets, servers } = openHost(home);
  await servers.connectAll();
  expect(await homeSecrets.list()).toEqual([
    { name: "a", state: "masked", servers: ["user"], providers: [] },
    { name: "p", state: "missing", servers: [], providers: ["p"] },
    { name: "word", state: "ordinary", servers: [], providers: [] },
  ]);
  await homeSecrets.set("a", keyOf("new"));
  await servers.connectAll();
  expect([user.starts().length, other.starts().length]).toEqual([2, 1]);
  await homeSecrets.remove("a");
  await expect(servers.get("user").ready()).rejects.toThrow('The secret "a" is not set');
});
