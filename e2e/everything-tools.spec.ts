import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, test } from "./support/app.ts";
import { dialog, everythingOverStdio, recordOpenedLinks, runByHand } from "./support/questions.ts";

/** Asked without Foyer, so that a tool which Foyer drops, or fails to unlock, is missed. */
async function toolsOnOffer() {
  const capabilities = { roots: {}, sampling: {}, elicitation: { form: {}, url: {} } };
  const client = new Client({ name: "lister", version: "1" }, { capabilities });
  await client.connect(new StdioClientTransport({ ...everythingOverStdio(), stderr: "ignore" }));
  // The server adds some tools once the handshake has reached it, which it has by the time it answers a ping.
  await client.ping();
  const { tools } = await client.listTools();
  await client.close();
  return tools.map(({ name }) => name);
}

function plansFor(foyer) {
  const press = (name, button) => foyer.button(button, dialog(foyer, name)).click();
  return {
    echo: { values: { message: "hello" }, shows: "Echo: hello" },
    "get-annotated-message": {
      values: { messageType: "success", includeImage: "true" },
      shows: "completed",
      image: true,
    },
    "get-env": { shows: '"GREETING": "from the entry"' },
    "get-resource-links": { values: { count: "2" }, shows: "Text Resource 2" },
    "get-resource-reference": { values: { resourceId: "7" }, shows: "Resource 7: This is a plaintext resource" },
    "get-structured-content": { values: { location: "Chicago" }, shows: '"conditions": "Light rain / drizzle"' },
    "get-sum": { values: { a: "1200", b: "34" }, shows: "is 1234" },
    "get-tiny-image": { shows: "MCP logo", image: true },
    "gzip-file-as-resource": {
      values: { name: "note.gz", data: "data:text/plain,hello", outputType: "resource" },
      shows: new RegExp(`note\\.gz.*application/gzip, ${Math.ceil(gzipSync("hello").length / 3) * 3} B`),
    },
    "toggle-simulated-logging": { shows: "Started simulated, random-leveled logging" },
    "toggle-subscriber-updates": { shows: "Started simulated resource updated notifications" },
    "trigger-long-running-operation": { values: { duration: "0.1", steps: "2" }, shows: "operation completed" },
    "get-roots-list": { shows: pathToFileURL(foyer.scratch).href },
    "trigger-elicitation-request": {
      async answer() {
        await dialog(foyer, "Question from everything").getByLabel("String", { exact: true }).fill("Night shift");
        await press("Question from everything", "Send answer");
      },
      shows: "Name: Night shift",
    },
    "trigger-url-elicitation": {
      values: { url: "https://shop.example/pay" },
      answer: () => press("Link from everything", "Open in browser"),
      shows: "User completed the URL elicitation flow",
    },
    "trigger-sampling-request": {
      values: { prompt: "Name a colour" },
      async answer() {
        await press("Model request from everything", "Ask the model");
        await press("Model reply for everything", "Send reply");
      },
      shows: '"text": "Ochre"',
    },
    "simulate-research-query": { values: { topic: "tides" }, shows: "Research Report: tides" },
  };
}

test("every tool of server-everything runs from the window", async ({ foyer, model }) => {
  model.push({ text: "Ochre" });
  const entry = everythingOverStdio();
  const everything = { ...entry, env: { ...entry.env, GREETING: "from the entry" }, roots: [foyer.scratch] };
  const [tools] = await Promise.all([
    toolsOnOffer(),
    foyer.launch({ servers: { everything }, settings: model.settings }),
  ]);
  const plans = plansFor(foyer);
  expect(Object.keys(plans).sort()).toEqual(tools.toSorted());
  const opened = await recordOpenedLinks(foyer);
  await foyer.serversReady(1);
  await foyer.show("Servers");
  await expect(foyer.page.locator(".tool-line strong")).toHaveCount(tools.length);

  for (const tool of tools) {
    await test.step(tool, async () => {
      const { values, answer, shows, image } = plans[tool];
      const runner = await runByHand(foyer, tool, values);
      await answer?.();
      const result = runner.locator("[aria-live=polite]");
      await expect(result).toContainText(shows);
      await expect(result.locator(".callout")).toHaveCount(0);
      if (image) await expect(result.locator("img")).toHaveJSProperty("naturalWidth", 20);
    });
  }
  expect(await opened()).toEqual(["https://shop.example/pay"]);
});
