import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeTinyModel } from "./model/tiny-model.ts";
import { anthropic } from "./providers/anthropic.ts";
import { compatible } from "./providers/compatible.ts";
import { CHECKED_REPLIES, KEY } from "./providers/endpoint.ts";
import { google } from "./providers/google.ts";
import { ollama } from "./providers/ollama.ts";
import { openai } from "./providers/openai.ts";
import { vertexClaude } from "./providers/vertex.ts";
import { expect } from "./support/app.ts";
import { audit } from "./support/audit.ts";
import { NO_KEYCHAIN, startKeychain } from "./support/keychain.ts";
import { chatModelButton, overhear, savedSettings, test } from "./support/model-setup.ts";
import { textOf } from "./support/scripted-model.ts";

test("each type of provider is listed, tested and saved, and its key stays in the keychain", async ({
  foyer,
  serve,
  afterwards,
}) => {
  const keychain = await startKeychain();
  afterwards(keychain.stop);
  await foyer.launch({ env: keychain.env });
  const heard = await overhear(foyer);
  await foyer.show("Settings");
  const form = foyer.page.getByRole("form", { name: /^(New provider|Edit)/ });

  const presets = { Anthropic: anthropic, OpenAI: openai, Google: google, OpenRouter: compatible, Ollama: ollama };
  for (const [preset, format] of Object.entries(presets)) {
    const { provider, replies } = await serve(format);
    replies.push(...CHECKED_REPLIES);
    await foyer.button("Add provider").click();
    await form.getByLabel("Provider").selectOption(preset);
    await form.getByLabel("Base URL").fill(provider.baseUrl);
    await form.getByLabel("API key").fill(KEY);
    await foyer.button("List models").click();
    await expect(form.getByRole("status")).toHaveText("Found 1 model");
    await foyer.button("Test").click();
    await expect(form.getByRole("status")).toHaveText(/ passed$/);
    await foyer.button("Save", form).click();
    await expect(form).toBeHidden();
    const name = preset.toLowerCase();
    expect(savedSettings(foyer).providers[name]).toMatchObject({ ...provider, apiKey: `\${secret:provider-${name}}` });
  }
  expect(savedSettings(foyer).model).toBe("anthropic/claude-sonnet-4-5");
  // It would hold for each of the provider's other models too.
  expect(savedSettings(foyer).providers.openrouter).not.toHaveProperty("contextWindow");

  await test.step("a cloud needs no key, and its test says which part fails", async () => {
    const { provider, replies } = await serve(vertexClaude);
    replies.push(...CHECKED_REPLIES.slice(0, 3), vertexClaude.failures.noImages);
    await foyer.button("Add provider").click();
    await form.getByLabel("Provider").selectOption("Google Vertex AI");
    await form.getByLabel("Project ID").fill(provider.project);
    await form.getByLabel("Region").fill(provider.region);
    await form.getByLabel("Service account file").fill(provider.credentialsFile);
    await form.getByLabel("Base URL").fill(provider.baseUrl);
    await foyer.button("List models").click();
    await foyer.button("Test").click();
    await expect(form.getByRole("status")).toHaveText(/failed 1 part$/);
    const failure = form.getByRole("listitem").filter({ has: foyer.page.getByRole("img", { name: "failed" }) });
    await expect(failure).toContainText(["An imageThe model refused images"]);
    await audit(foyer, "a model's test");
    await foyer.button("Save", form).click();
    await expect(form).toBeHidden();
    expect(savedSettings(foyer).providers.vertex).toEqual(provider);
  });

  await test.step("an edit keeps the key, which the form never holds", async () => {
    await foyer.button("Edit", foyer.page.getByRole("group", { name: "anthropic" })).click();
    await expect(form).toContainText("Kept in your system's keychain");
    await expect(form.getByLabel("API key")).toHaveValue("");
    await form.getByLabel("API key").fill("a-wrong-key");
    await foyer.button("Test").click();
    await expect(form.getByRole("alert")).toContainText("refused the API key");
    await audit(foyer, "editing a provider");
    await form.getByLabel("API key").clear();
    await form.getByLabel("Context window").fill("16000");
    await foyer.button("Save", form).click();
    await expect(form).toBeHidden();
    expect(savedSettings(foyer).providers.anthropic.contextWindow).toBe(16_000);
    await foyer.show("New chat");
    await foyer.send("Hello");
    await foyer.answered("100 tokens in (60 cached), 20 out");
  });

  await test.step("a provider is removed, and another's model becomes the default", async () => {
    await foyer.show("Settings");
    await foyer.button("Remove anthropic").click();
    await foyer.button("Remove").click();
    await foyer.button("Default model: No model").click();
    await foyer.page.getByRole("option", { name: "qwen3:8b ollama" }).click();
    await expect(foyer.button("Default model: ollama/qwen3:8b")).toBeVisible();
    expect(Object.keys(savedSettings(foyer).providers)).toEqual(["openai", "google", "openrouter", "ollama", "vertex"]);
  });

  await foyer.page.evaluate(() => window.foyer.invoke("app.snapshot", {}));
  const sent = await heard();
  for (const proof of ['"lastChatId"', '"type":"settings"']) expect(sent).toContain(proof);
  expect(sent).not.toContain(KEY);
  expect(readFileSync(join(foyer.home, "settings.json"), "utf8")).not.toContain(KEY);
  expect(existsSync(join(foyer.home, "secrets.json"))).toBe(false);
});

test("with no keychain a key is saved only once the private file is chosen; the other settings reach the model", async ({
  foyer,
  model,
}) => {
  model.push({ text: "Connected." });
  await foyer.launch({ settings: model.settings, env: NO_KEYCHAIN });
  await foyer.resize(800, 700);
  await foyer.show("Settings");
  const secretsFile = join(foyer.home, "secrets.json");

  await foyer.button("Add provider").click();
  const added = foyer.page.getByRole("form", { name: "New provider" });
  await added.getByLabel("Name").fill("scripted");
  await foyer.button("Save", added).click();
  await expect(added.getByRole("alert")).toContainText('already a provider named "scripted"');
  await foyer.button("Cancel").click();

  await foyer.button("Edit").click();
  const form = foyer.page.getByRole("form", { name: "Edit scripted" });
  await form.getByLabel("API key").fill("a-pasted-key");
  await expect(form).toContainText("There is no keychain to keep secrets in");
  await foyer.button("Save", form).click();
  await expect(form.getByRole("alert")).toContainText("no keychain");
  expect(savedSettings(foyer)).toEqual(model.settings);
  expect(existsSync(secretsFile)).toBe(false);

  await foyer.button("Use a private file").click();
  await expect(form).toContainText("Kept in a file that only you can read");
  await foyer.button("Save", form).click();
  await expect(form).toBeHidden();
  expect(statSync(secretsFile).mode & 0o777).toBe(0o600);

  const answers = foyer.page.getByRole("form", { name: "Answers" });
  await answers.getByLabel("System prompt").fill("Answer in Welsh.");
  await answers.getByLabel("Reasoning effort").selectOption("High");
  await foyer.button("Save", answers).click();
  await expect(answers.getByRole("status")).toHaveText("Saved");
  const turns = foyer.page.getByRole("form", { name: "Long turns" });
  await expect(turns.getByLabel("Step limit")).toHaveValue("250");
  await turns.getByLabel("Step limit").fill("12");
  await turns.getByLabel("Step limit").press("Enter");
  await expect(turns.getByRole("status")).toHaveText("Saved");
  await audit(foyer, "the settings for answers");
  expect(savedSettings(foyer)).toMatchObject({
    stepLimit: 12,
    providers: { scripted: { apiKey: "${secret:provider-scripted}" } },
  });

  await foyer.show("New chat");
  await foyer.send("Hello");
  await foyer.answered("Connected.");
  expect(model.headers[0].authorization).toBe("Bearer a-pasted-key");
  expect(model.requests[0].reasoning_effort).toBe("high");
  expect(textOf(model.requests[0].messages[0])).toContain("Answer in Welsh.");
});

test("a picked GGUF file becomes the default only if it runs", async ({ foyer }) => {
  writeFileSync(foyer.file("notes.gguf"), "Not a model at all.");
  await writeTinyModel(foyer.file("tiny.gguf"), ["Greetings"]);
  await foyer.launch();
  await foyer.show("Settings");
  async function pick(name) {
    await foyer.chooseFile(foyer.file(name));
    await foyer.button("Choose a file…").click();
  }

  await pick("notes.gguf");
  await expect(foyer.page.getByRole("alert")).toContainText("is not a GGUF model");
  expect(savedSettings(foyer).model).toBeUndefined();

  await pick("tiny.gguf");
  await expect(foyer.button("Default model: builtin/tiny.gguf")).toBeVisible();
  await foyer.show("New chat");
  await expect(chatModelButton(foyer)).toHaveText("builtin/tiny.gguf");
  await foyer.send("Hello");
  await foyer.answered("Greetings");
});
