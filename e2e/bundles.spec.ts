import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { electronRuntime } from "../scripts/electron-runtime.js";
import { root } from "../scripts/paths.js";
import { expect, test, toolResults } from "./support/app.ts";
import { audit } from "./support/audit.ts";
import { nodeServer, packBundle, setting } from "./support/bundles.ts";
import { startKeychain } from "./support/keychain.ts";

test("a bundle that is dropped on a chat is installed, answers a call, and is removed with all that was its", async ({
  foyer,
  model,
  afterwards,
}) => {
  const path = await packBundle(foyer.scratch, {
    server: nodeServer(["${user_config.folders}"], { API_KEY: "${user_config.key}" }),
    user_config: {
      key: setting("string", { title: "API key", sensitive: true, required: true }),
      folders: setting("directory", { title: "Folders", multiple: true, default: ["${HOME}/notes"] }),
    },
  });
  const keychain = await startKeychain();
  afterwards(keychain.stop);
  const rules = [{ action: "allow", server: "probe", tool: "describe" }];
  writeFileSync(join(foyer.home, "rules.json"), JSON.stringify({ rules }));
  await foyer.launch({ settings: model.settings, env: keychain.env });
  const { page } = foyer;
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const)
    await session.send("Input.dispatchDragEvent", { type, x: 500, y: 300, data });

  const form = page.getByRole("region", { name: "Install" });
  await expect(form).toContainText("None, so nothing proves who made it");
  await form.getByLabel("API key").fill("correct-horse-battery");
  await foyer.button("Add to Folders").click();
  await form.getByLabel("Folders 2", { exact: true }).fill("~/second");
  await foyer.button("Install", form).click();
  await foyer.serversReady(1);
  expect(foyer.readServersFile()).not.toContain("correct-horse");

  model.push({ calls: [{ name: "probe__describe", arguments: {} }] }, { text: "It answered." });
  await foyer.show("New chat");
  await foyer.send("Describe yourself");
  await foyer.answered("It answered.");
  expect(toolResults(model)[0]).toContain(JSON.stringify([foyer.file("notes"), foyer.file("second")]));
  expect(toolResults(model)[0]).toContain('"API_KEY":"[secret');

  await foyer.show("Servers");
  await foyer.button("Remove this server").click();
  const question = page.getByRole("alertdialog", { name: "Remove probe?" });
  await expect(question).toContainText(/allow probe\/describe.*probe-key/);
  await audit(foyer, "removing a bundle");
  await foyer.button("Remove", question).click();
  await expect.poll(() => readdirSync(join(foyer.home, "bundles"))).toEqual([]);
  const ask = (channel) => page.evaluate(async (it) => (await window.foyer.invoke(it, {})).value, channel);
  await expect.poll(() => ask("secrets.list")).toEqual([]);
  expect((await ask("app.snapshot")).trust.inForce.rules).toEqual([]);
});

test("a bundle is opened by the system or chosen in a dialog, and a bad one says why", async ({ foyer }) => {
  writeFileSync(foyer.file("a page.dxt"), "<html>Not found</html>");
  await foyer.launch({ isAlone: true });
  const { executable, flags } = electronRuntime();
  const address = pathToFileURL(foyer.file("a page.dxt")).href;
  const env = { ...process.env, FOYER_HOME: foyer.home };
  await once(spawn(executable, [...flags, root, address], { env, stdio: "ignore" }), "exit");
  await expect(foyer.page.getByRole("alert")).toContainText("a page.dxt cannot be installed. It is not a zip archive.");
  await audit(foyer, "a bundle that cannot be read");

  await foyer.chooseFile(await packBundle(foyer.scratch));
  await foyer.button("Choose a bundle…").click();
  await expect(foyer.page.getByRole("region", { name: "Install" })).toContainText("Foyer's own Node.js");
});
