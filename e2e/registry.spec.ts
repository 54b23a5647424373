import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/app.ts";
import { audit } from "./support/audit.ts";
import { NO_KEYCHAIN } from "./support/keychain.ts";
import { startRegistry } from "./support/registry.ts";
import { startHttpFixture } from "./support/servers.ts";

const SECRET = "k3y-0f-n0tes-9271";

test("a server is found, installed with a secret and updated, and the registry is asked only on request", async ({
  foyer,
  afterwards,
}) => {
  const [registry, remote] = [await startRegistry(), await startHttpFixture("modern")];
  afterwards(() => Promise.all([registry.stop(), remote.stop()]));
  const publish = (version, ...headers) =>
    registry.published.push({
      name: "com.example/notes",
      version,
      description: "<b>Notes</b>",
      remotes: [
        { type: "streamable-http", url: remote.url, headers: headers.map((name) => ({ name, isRequired: true })) },
      ],
    });
  publish("1.0.0", "X-Key");
  writeFileSync(join(foyer.home, "secrets.json"), "{}");
  await foyer.launch({ settings: { registryUrl: registry.url }, env: NO_KEYCHAIN });
  const { page } = foyer;
  await foyer.show("Servers");
  await foyer.button("Find one by name").click();
  await page.getByRole("searchbox", { name: "Name of a server" }).fill("notes");
  expect(registry.requests).toEqual([]);

  // The first search is never answered, which must not keep the person from another.
  registry.intercept = () => registry.requests.length === 1;
  await foyer.button("Search", page.getByRole("tabpanel")).click();
  await expect.poll(() => registry.requests.length).toBe(1);
  await foyer.button("Search", page.getByRole("tabpanel")).click();
  await foyer.button(/<b>Notes<\/b>/).click();
  await expect(page.getByRole("region", { name: "Install" })).toContainText("Publisherexample.com");
  await foyer.button("Install").click();
  await expect(page.getByText("This is required.")).toBeVisible();
  await audit(foyer, "installing from the registry");
  await page.getByLabel("X-Key").fill(SECRET);
  await foyer.button("Install").click();
  await foyer.serversReady(1);
  expect(foyer.readServersFile()).not.toContain(SECRET);

  await foyer.button("Check for an update").click();
  await expect(page.getByText("Up to date")).toBeVisible();
  publish("1.1.0", "X-Key", "X-Team");
  await foyer.button("Check for an update").click();
  await page.getByLabel("X-Team").fill("web");
  await expect(page.getByRole("figure", { name: "What changes" }).locator("ins")).toHaveText("header: X-Team: web");
  expect(foyer.readServersFile()).not.toContain("1.1.0");
  await audit(foyer, "updating from the registry");
  await foyer.button("Update").click();
  await expect(page.getByRole("region", { name: "notes" })).toContainText("Version1.1.0");
  await foyer.serversReady(1);
});
