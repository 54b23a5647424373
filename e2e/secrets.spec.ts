import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, test } from "./support/app.ts";
import { audit } from "./support/audit.ts";
import { NO_KEYCHAIN } from "./support/keychain.ts";

test("a refused key is replaced beside the refusal, and secrets are chosen on import, listed and removed", async ({
  foyer,
  model,
  afterwards,
}) => {
  const received = new Set();
  const tracker = createServer(({ headers }, response) => {
    received.add(headers.authorization);
    response.writeHead(401).end();
  });
  await once(tracker.listen(0, "127.0.0.1"), "listening");
  afterwards(() => tracker.close().closeAllConnections());
  const file = join(foyer.home, "secrets.json");
  const stored = () => JSON.parse(readFileSync(file, "utf8"));
  writeFileSync(file, JSON.stringify({ tracker: "x7Kq2mVb-old", model: "x7Kq2mVb-model" }));
  model.push({ status: 401 }, { text: "Welcome back." });
  await foyer.launch({
    env: NO_KEYCHAIN,
    servers: {
      tracker: {
        url: `http://127.0.0.1:${tracker.address().port}`,
        headers: { Authorization: "Bearer ${secret:tracker}" },
      },
    },
    settings: {
      ...model.settings,
      providers: { scripted: { ...model.settings.providers.scripted, apiKey: "${secret:model}" } },
    },
  });
  await foyer.resize(900, 760);
  async function replace(name, value) {
    await foyer.button(`Replace "${name}"`).click();
    await foyer.page.getByLabel("New value").fill(value);
    await audit(foyer, `replacing the secret ${name}`);
    await foyer.button("Save").click();
    await expect(foyer.page.getByRole("dialog")).toBeHidden();
  }

  await foyer.send("Hello");
  await replace("model", "x7Kq2mVb-renewed");
  await foyer.button("Continue").click();
  await foyer.answered("Welcome back.");
  expect(model.headers.at(-1).authorization).toBe("Bearer x7Kq2mVb-renewed");

  await foyer.show("Servers");
  await replace("tracker", "x7Kq2mVb-new");
  await expect.poll(() => [...received]).toEqual(["Bearer x7Kq2mVb-old", "Bearer x7Kq2mVb-new"]);

  const env = { KEY: "${input:tracker}", HOST: "${input:host}", DB_PASSWORD: "postgres", MAX_TOKENS: "100000" };
  const inputs = [
    { id: "tracker", description: "Your API key", password: true },
    { id: "host", description: "Database host", default: "localhost" },
  ];
  await foyer.button("Add server").click();
  await foyer.page
    .getByLabel("JSON, a command line or an address")
    .fill(JSON.stringify({ inputs, servers: { db: { command: "db", env, disabled: true } } }));
  await foyer.button("Preview").click();
  await expect(foyer.page.getByLabel("Database host")).toHaveValue("localhost");
  await foyer.page.getByLabel("Your API key").fill("x7Kq2mVb-typed");
  await audit(foyer, "a preview with inputs");
  await foyer.button("Add 1 server").click();
  await expect(foyer.serverRow("db")).toBeVisible();
  expect(JSON.parse(foyer.readServersFile()).mcpServers.db.env).toEqual({
    ...env,
    KEY: "${secret:tracker-2}",
    DB_PASSWORD: "${secret:db}",
  });
  expect(stored()).toMatchObject({ tracker: "x7Kq2mVb-new", "tracker-2": "x7Kq2mVb-typed", db: "postgres" });

  await foyer.show("Settings");
  const row = foyer.page.getByRole("group", { name: "The secret tracker", exact: true });
  await expect(row).toContainText("Used by tracker");
  await foyer.button("Remove the secret tracker", row).click();
  await foyer.button("Remove", foyer.page.locator("dialog")).click();
  await expect(row).toContainText("Not set");
  expect(stored().tracker).toBeUndefined();
  await audit(foyer, "the secrets");
});
