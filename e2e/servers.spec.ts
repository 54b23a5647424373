import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/app.ts";
import { audit } from "./support/audit.ts";
import { runByHand } from "./support/questions.ts";
import { fixtureEntry, nodeEntry, readCalls, readLog, stdioFixture, tapped } from "./support/servers.ts";

const startedPids = (log) => readLog(log).flatMap((entry) => (entry.event === "start" ? [entry.pid] : []));

test("saving servers.json applies it live, and a broken file leaves servers running", async ({ foyer }) => {
  const [steadyLog, changingLog] = [foyer.file("steady"), foyer.file("changing")];
  const steady = stdioFixture("legacy", { log: steadyLog });
  await foyer.launch({ servers: { steady, changing: stdioFixture("modern", { log: changingLog }) } });
  await foyer.show("Servers");
  await foyer.serversReady(2);
  await foyer.serverRow("steady").click();
  await expect(foyer.page.getByRole("region", { name: "steady" })).toContainText("2025-11-25");
  await expect(foyer.serverRow("steady")).toContainText("13 tools");
  const [steadyPids, changingPids] = [startedPids(steadyLog), startedPids(changingLog)];

  const changing = stdioFixture("modern", { log: changingLog, args: ["--dual"] });
  foyer.writeServers({ steady, changing, off: { ...steady, disabled: true } });
  await expect(foyer.serverRow("off")).toContainText("Disabled");
  await expect.poll(() => startedPids(changingLog).length).toBeGreaterThan(changingPids.length);
  await foyer.serversReady(2);

  const path = join(foyer.home, "servers.json");
  const broken = '{\n  "mcpServers": {\n    "steady": oops\n  }\n}';
  writeFileSync(path, broken);
  await expect(foyer.page.getByRole("alert")).toContainText("servers.json has a problem at line 3, column 15");
  await expect(foyer.page.getByRole("alert")).toContainText(path);
  await expect(foyer.serverRow("steady")).toContainText("Ready");
  expect(readFileSync(path, "utf8")).toBe(broken);

  foyer.writeServers({ steady });
  await foyer.serversReady(1);
  await expect(foyer.page.getByRole("alert")).toBeHidden();
  expect(startedPids(steadyLog)).toEqual(steadyPids);
});

test("a server that fails says why, holds up no other, and can be restarted", async ({ foyer }) => {
  const script = foyer.file("fragile.mjs");
  writeFileSync(script, 'console.error("The database is locked."); process.exit(3);');
  const working = stdioFixture("modern");
  const missing = { command: foyer.file("no-such-command") };
  await foyer.launch({ servers: { fragile: nodeEntry(script), missing, working } });
  await expect(foyer.button("Servers 2 servers down")).toBeVisible();
  await foyer.show("Servers");
  await expect(foyer.serverRow("working")).toContainText("Ready");
  await foyer.serverRow("missing").click();
  await expect(foyer.page.getByRole("region", { name: "missing" }).locator(".callout")).toContainText(
    "no-such-command",
  );

  await foyer.serverRow("fragile").click();
  const details = foyer.page.getByRole("region", { name: "fragile" });
  await expect(details).toContainText("Exit code 3");
  await expect(details.getByRole("figure", { name: "Last output" })).toContainText("The database is locked.");
  writeFileSync(script, 'console.error("The disk is full."); process.exit(4);');
  await foyer.button("Restart").click();
  await expect(details).toContainText("Exit code 4");
});

test("a tool runs by hand from its form, with no model configured", async ({ foyer }) => {
  const log = foyer.file("log");
  await foyer.launch({ servers: { box: stdioFixture("modern", { log }) } });
  await foyer.show("Servers");
  await foyer.button(/^slow /).click();
  const slow = foyer.page.getByRole("group", { name: "Run slow" });
  await slow.getByLabel("steps").fill("0");
  await slow.getByLabel("ms", { exact: true }).fill("1");
  await foyer.button("Run", slow).click();
  await expect(slow.getByRole("alert")).toContainText("steps");

  await slow.getByLabel("steps").fill("2");
  await foyer.button("Run", slow).click();
  await expect(slow).toContainText("Finished 2 steps.");
  expect(readCalls(log)).toEqual([{ tool: "slow", arguments: { steps: 2, ms: 1 } }]);

  await foyer.button("Raw JSON", slow).click();
  await slow.getByLabel("Arguments as JSON").fill('{"steps": 2, "ms": 600000}');
  await foyer.button("Run", slow).click();
  await expect(slow).toContainText("Step 1 of 2");
  await foyer.button("Cancel", slow).click();
  await expect(slow).toContainText("Cancelled");

  await foyer.button(/^add_tool /).click();
  await foyer.button("Run", foyer.page.getByRole("group", { name: "Run add_tool" })).click();
  await expect(foyer.button("added Added later. Changed")).toBeVisible();
});

test("the view of a tool run by hand has its call approved there, and the result stays", async ({ foyer }) => {
  await foyer.launch({ servers: { own: fixtureEntry("views") } });
  await foyer.serversReady(1);
  await foyer.show("Servers");
  const runner = await runByHand(foyer, "counter");
  const view = runner.frameLocator("[data-ready=true] > iframe").locator("body");
  const asked = view.evaluate(() => window.ask("tools/call", { name: "counter", arguments: { start: 5 } }));
  await expect(foyer.card("own", "counter")).toBeInViewport();
  await expect(foyer.button("Allow for this chat")).toBeHidden();
  await audit(foyer, "approval for a view run by hand");
  await foyer.button("Allow once").click();
  expect(await asked).toMatchObject({ result: { structuredContent: { count: 5 } } });
  await expect(runner).toContainText("The count is 0.");
});

test("quitting leaves no process behind, not even a busy grandchild", async ({ foyer, model }) => {
  const log = foyer.file("log");
  // The scratch folder's name marks the command lines of the wrapper and of the server inside it.
  const box = tapped(stdioFixture("modern", { args: [foyer.scratch] }), log);
  const marked = () =>
    execFileSync("ps", ["-A", "-ww", "-o", "args"], { encoding: "utf8" })
      .split("\n")
      .filter((line) => line.includes(foyer.scratch));
  model.push({ calls: [{ name: "box__slow", arguments: { steps: 1, ms: 600_000 } }] });
  await foyer.launch({ servers: { box }, settings: model.settings });
  await foyer.send("Work");
  await foyer.button("Allow once").click();
  await expect(foyer.log).toContainText("Step 1 of 1");
  expect(marked().filter((line) => line.includes("modern.js"))).toHaveLength(2);
  await foyer.quit();
  await expect.poll(marked).toEqual([]);
});

test("servers and tools switch off in servers.json, and removing one asks first", async ({ foyer }) => {
  const entry = JSON.stringify(stdioFixture("modern"));
  writeFileSync(
    foyer.serversFile,
    `{\n  // Mine\n  "mcpServers": {\n    "box": ${entry},\n    "spare": ${entry}\n  }\n}`,
  );
  await foyer.launch();
  await foyer.resize(800, 700);
  await foyer.show("Servers");
  const toggle = (name) => foyer.page.getByRole("switch", { name: `Use ${name}`, exact: true });
  await toggle("write_note").click();
  await expect(toggle("write_note")).not.toBeChecked();
  await expect(foyer.serverRow("box")).toContainText("12 tools");
  expect(foyer.readServersFile()).toMatch(/"disabledTools": \[\s*"write_note"/);
  await toggle("write_note").click();
  await expect(foyer.serverRow("box")).toContainText("13 tools");

  await toggle("box").click();
  await expect(foyer.serverRow("box")).toContainText("Disabled");
  await toggle("box").click();
  await foyer.serversReady(2);
  expect(foyer.readServersFile()).not.toContain('"disabled');

  const question = foyer.page.getByRole("alertdialog", { name: "Remove box?" });
  await foyer.button("Remove this server").click();
  await audit(foyer, "removing a server");
  await expect(foyer.button("Cancel", question)).toBeFocused();
  await foyer.page.keyboard.press("Enter");
  await expect(question).toBeHidden();
  expect(foyer.readServersFile()).toContain('"box"');
  await foyer.button("Remove this server").click();
  await foyer.button("Remove", question).click();
  await expect(foyer.page.getByRole("region", { name: "spare" })).toBeVisible();
  expect(foyer.readServersFile()).not.toContain('"box"');
  expect(foyer.readServersFile()).toContain("// Mine");
});

test("a chat does without what is switched off in it, and other chats do not", async ({ foyer, model }) => {
  model.push({ text: "One." }, { text: "Two." }, { text: "Three." });
  await foyer.launch({
    servers: { box: stdioFixture("modern"), old: stdioFixture("legacy") },
    settings: model.settings,
  });
  await foyer.resize(800, 700);
  await foyer.serversReady(2);
  const popover = foyer.page.getByRole("region", { name: "Tools in this chat" });
  const toggle = (name) => popover.getByRole("switch", { name: `Use ${name}`, exact: true });
  async function offered(answer) {
    await foyer.page.keyboard.press("Escape");
    await foyer.send("Hello");
    await foyer.answered(answer);
    const names = model.requests.at(-1).tools.map((tool) => tool.function.name);
    return ["box__echo", "box__fail", "old__echo"].filter((name) => names.includes(name));
  }

  await foyer.button("Tools").click();
  await toggle("old").click();
  await foyer.button(/^box /, popover).click();
  await toggle("box fail").click();
  await audit(foyer, "a chat's tools");
  expect(await offered("One.")).toEqual(["box__echo"]);

  await foyer.button("Tools 2 off").click();
  await toggle("old").click();
  await expect(foyer.button("Tools 1 off")).toBeVisible();
  expect(await offered("Two.")).toEqual(["box__echo", "old__echo"]);

  await foyer.show("New chat");
  expect(await offered("Three.")).toEqual(["box__echo", "box__fail", "old__echo"]);
  expect(foyer.readServersFile()).not.toContain('"disabled');
});
