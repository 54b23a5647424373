import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/app.ts";

test("the settings form connects a model, and never shows its key again", async ({ foyer, model }) => {
  model.push({ text: "Connected." });
  await foyer.launch();
  await foyer.button(/^Connect a model/).click();
  const provider = foyer.page.getByRole("form", { name: "Provider" });
  await provider.getByLabel("Base URL").fill("not an address");
  await provider.getByLabel("Model").fill("org/test");
  await provider.getByLabel("API key").fill("a-test-key");
  await foyer.button("Save", provider).click();
  await expect(provider.getByRole("alert")).toContainText("http://");

  await provider.getByLabel("Base URL").fill(model.url);
  await foyer.button("Save", provider).click();
  await expect(provider.getByRole("status")).toHaveText("Saved");
  await expect(provider.getByLabel("API key")).toHaveValue("");

  // Saving again with the key's field empty keeps the key.
  await provider.getByLabel("Context window").fill("16000");
  await foyer.button("Save", provider).click();
  await expect(provider.getByRole("status")).toHaveText("Saved");

  const turns = foyer.page.getByRole("form", { name: "Long turns" });
  await expect(turns.getByLabel("Step limit")).toHaveValue("250");
  await turns.getByLabel("Step limit").fill("12");
  await turns.getByLabel("Step limit").press("Enter");
  await expect(turns.getByRole("status")).toHaveText("Saved");
  expect(JSON.parse(readFileSync(join(foyer.home, "settings.json"), "utf8"))).toMatchObject({
    model: "local/org/test",
    stepLimit: 12,
    providers: { local: { type: "openai-compatible", baseUrl: model.url, contextWindow: 16_000 } },
  });

  await foyer.show("New chat");
  await foyer.send("Hello");
  await foyer.answered("Connected.");
  expect(model.requests[0].model).toBe("org/test");
  expect(model.headers[0].authorization).toBe("Bearer a-test-key");
  const snapshot = await foyer.page.evaluate(() => window.foyer.invoke("app.snapshot", {}));
  expect(JSON.stringify(snapshot)).not.toContain("a-test-key");
});
