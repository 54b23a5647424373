import { once } from "node:events";
import { existsSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { CATALOGUE } from "../electron/core/models/builtin/catalogue.ts";
import { anthropic } from "./providers/anthropic.ts";
import { KEY } from "./providers/endpoint.ts";
import { expect } from "./support/app.ts";
import { audit } from "./support/audit.ts";
import { NO_KEYCHAIN } from "./support/keychain.ts";
import { chatModelButton, savedSettings, test } from "./support/model-setup.ts";

async function listen(server, afterwards) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  afterwards(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

test("first run asks nothing of the network until told to, then a found key leads to the sample question", async ({
  foyer,
  serve,
  afterwards,
}) => {
  const fake = await serve(anthropic);
  // As the proxy and the download mirror, this sees whatever would leave the machine, from the very start.
  const outside = createServer();
  let connections = 0;
  outside.on("connection", (socket) => {
    connections++;
    socket.destroy();
  });
  const url = await listen(outside, afterwards);
  const proxies = { HTTPS_PROXY: url, https_proxy: url, NO_PROXY: "127.0.0.1", no_proxy: "127.0.0.1" };
  await foyer.launch({ env: { ...NO_KEYCHAIN, ...proxies, HF_ENDPOINT: url, ANTHROPIC_API_KEY: KEY } });
  await expect(foyer.composer).toBeFocused();

  // A request to a local server would pass the proxy by, so the screen is also opened afresh under watch.
  const requested = await foyer.app.evaluateHandle(() => {
    const urls = [];
    const channels = process.getBuiltinModule("node:diagnostics_channel");
    channels.subscribe("undici:request:create", ({ request }) => urls.push(request.origin + request.path));
    return urls;
  });
  await foyer.page.reload();
  await expect(foyer.button(/^Use ANTHROPIC_API_KEY/)).toBeVisible();
  await audit(foyer, "first run");
  await foyer.resize(800, 700);
  const form = foyer.page.getByRole("form", { name: "New provider" });

  await foyer.button(/^Connect to a local server/).click();
  for (const [server, port] of Object.entries({ "LM Studio": 1234, "llama.cpp": 8080, vLLM: 8000, Ollama: 11434 })) {
    await form.getByLabel("Provider").selectOption(server);
    await expect(form.getByLabel("Base URL")).toHaveValue(new RegExp(`:${port}`));
  }
  await foyer.button(/^Download the built-in model/).click();
  await expect(foyer.button("Download")).toHaveCount(CATALOGUE.length);
  await expect(foyer.button("Choose a file…")).toBeInViewport();
  await foyer.button(/^Paste an API key/).click();
  await form.getByLabel("Provider").selectOption("OpenRouter");
  await expect(form).toContainText("There is no keychain");
  await expect(form).toContainText("${OPENROUTER_API_KEY}");
  await audit(foyer, "pasting a key with no keychain");

  await foyer.button(/^Use ANTHROPIC_API_KEY/).click();
  await expect(form.getByLabel("API key")).toHaveValue("${ANTHROPIC_API_KEY}");
  await foyer.button("More options").click();
  await form.getByLabel("Base URL").fill(fake.origin);
  expect(await requested.jsonValue()).toEqual([]);

  await foyer.button("Connect").click();
  await expect(form.getByLabel("Model")).toHaveValue("claude-sonnet-4-5");
  expect(await requested.jsonValue()).toEqual([`${fake.origin}/v1/models?limit=1000`]);
  await foyer.button("Use this model").click();
  await expect(foyer.page.getByRole("region", { name: "First run" })).toBeHidden();
  await expect(foyer.composer).toBeFocused();
  expect(savedSettings(foyer)).toEqual({
    model: "anthropic/claude-sonnet-4-5",
    providers: { anthropic: { type: "anthropic", baseUrl: fake.origin, apiKey: "${ANTHROPIC_API_KEY}" } },
  });

  fake.replies.push({ calls: [{ name: "tracker__get_issue", arguments: { id: "ENG-101" } }] });
  await foyer.button(/^Try the sample workspace/).click();
  await foyer.button(/^Investigate ENG-101/).click();
  await foyer.composer.press("Enter");
  await expect(foyer.card("tracker", "get_issue")).toBeVisible();
  expect(connections).toBe(0);
});

test("a message sent too early leads to first run, where a local server takes a typed id", async ({ foyer, model }) => {
  model.push({ text: "Connected." });
  await foyer.launch({ env: NO_KEYCHAIN });
  await foyer.send("Too early");
  await foyer.button("Set up a model").click();
  await foyer.button(/^Connect to a local server/).click();
  const form = foyer.page.getByRole("form", { name: "New provider" });
  await form.getByLabel("Provider").selectOption("llama.cpp");
  await form.getByLabel("Base URL").fill(`${model.url}/elsewhere`);
  await form.getByLabel("Base URL").press("Enter");
  await expect(form.getByRole("alert")).toContainText("has no list of models");
  await audit(foyer, "a local server that lists nothing");

  await form.getByLabel("Base URL").fill(model.url);
  await expect(form.getByRole("alert")).toBeHidden();
  await form.getByLabel("Model").fill("org/typed");
  await form.getByLabel("Model").press("Enter");
  await expect(chatModelButton(foyer)).toHaveText("llamacpp/org/typed");
  await foyer.button(/^Too early/).click();
  await foyer.button("Continue").click();
  await foyer.answered("Connected.");
  expect(model.requests[0].model).toBe("org/typed");
});

test("a download shows its progress, is cancelled, resumed and removed, and ends as the default", async ({
  foyer,
  afterwards,
}) => {
  const [entry] = CATALOGUE;
  const path = join(foyer.home, "models", entry.file);
  const transfers = [];
  const mirror = createServer(({ headers: { range } }, response) => {
    const from = Number(/\d+/.exec(range ?? "0"));
    response.writeHead(range ? 206 : 200, { "content-range": `bytes ${from}-${entry.bytes - 1}/${entry.bytes}` });
    response.flushHeaders();
    transfers.push({ from, response });
  });
  await foyer.launch({ env: { HF_ENDPOINT: await listen(mirror, afterwards) } });
  await foyer.resize(800, 700);
  const row = foyer.page.getByRole("group", { name: entry.name });
  const progress = async () => Number(await row.getByRole("progressbar").getAttribute("value"));
  async function start(button) {
    const asked = once(mirror, "request");
    await foyer.button(button, row).click();
    await asked;
    return transfers.at(-1);
  }

  await foyer.button(/^Download the built-in model/).click();
  await expect(row).toContainText("2.5 GB download · Needs 4.3 GB of memory");
  (await start("Download")).response.write(Buffer.alloc(2_000));
  await expect.poll(progress).toBeGreaterThan(0);
  await foyer.button("Cancel", row).click();
  await expect(row).toContainText("Paused at");
  const kept = statSync(`${path}.part`).size;

  const resumed = await start("Resume");
  expect(resumed.from).toBe(kept);
  resumed.response.end(Buffer.alloc(2_000));
  await expect(row.getByRole("alert")).toContainText("Download again to resume");
  expect(await progress()).toBe(kept + 2_000);
  await audit(foyer, "a download that broke off");

  await foyer.button(`Remove ${entry.name}`).click();
  await foyer.button("Remove").click();
  await expect(row.getByRole("progressbar")).toBeHidden();
  expect(existsSync(`${path}.part`)).toBe(false);

  // No mirror here can match the real checksum, so the file appears as if another process had finished it.
  const { response } = await start("Download");
  await foyer.show("Servers");
  writeFileSync(path, "");
  truncateSync(path, entry.bytes);
  response.end();
  await foyer.show("New chat");
  await expect(chatModelButton(foyer)).toHaveText(`builtin/${entry.id}`);
  await expect(foyer.page.getByRole("region", { name: "First run" })).toBeHidden();
  await foyer.show("Settings");
  await expect(row).toContainText(/Default.*2.5 GB on disk/);
});
