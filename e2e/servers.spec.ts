import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/app.ts";
import { nodeEntry, readCalls, readLog, stdioFixture, tapped } from "./support/servers.ts";

const startedPids = (log) => readLog(log).flatMap((entry) => (entry.event === "start" ? [entry.pid] : []));
const row = (foyer, name) => foyer.button(new RegExp(`^${name} `), foyer.page.getByRole("list", { name: "Servers" }));

test("saving servers.json applies it live, and a broken file leaves servers running", async ({ foyer }) => {
  const [steadyLog, changingLog] = [foyer.file("steady"), foyer.file("changing")];
  const steady = stdioFixture("legacy", { log: steadyLog });
  await foyer.launch({ servers: { steady, changing: stdioFixture("modern", { log: changingLog }) } });
  await foyer.show("Servers");
  await foyer.serversReady(2);
  await row(foyer, "steady").click();
  await expect(foyer.page.getByRole("region", { name: "steady" })).toContainText("2025-11-25");
  await expect(row(foyer, "steady")).toContainText("13 tools");
  const [steadyPids, changingPids] = [startedPids(steadyLog), startedPids(changingLog)];

  const changing = stdioFixture("modern", { log: changingLog, args: ["--dual"] });
  foyer.writeServers({ steady, changing, off: { ...steady, disabled: true } });
  await expect(row(foyer, "off")).toContainText("Disabled");
  await expect.poll(() => startedPids(changingLog).length).toBeGreaterThan(changingPids.length);
  await foyer.serversReady(2);

  const path = join(foyer.home, "servers.json");
  const broken = '{\n  "mcpServers": {\n    "steady": oops\n  }\n}';
  writeFileSync(path, broken);
  await expect(foyer.page.getByRole("alert")).toContainText("servers.json has a problem at line 3, column 15");
  await expect(foyer.page.getByRole("alert")).toContainText(path);
  await expect(row(foyer, "steady")).toContainText("Ready");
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
  await expect(row(foyer, "working")).toContainText("Ready");
  await row(foyer, "missing").click();
  await expect(foyer.page.getByRole("region", { name: "missing" }).locator(".callout")).toContainText(
    "no-such-command",
  );

  await row(foyer, "fragile").click();
  const details = foyer.page.getByRole("region", { name: "fragile" });
  await expect(details).toContainText("Exit code 3");
  await expect(details.getByRole("figure", { name: /stderr/ })).toContainText("The database is locked.");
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
  await expect(foyer.button("added Added later.")).toBeVisible();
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
  expect(marked().filter((line) => line.includes("modern.ts"))).toHaveLength(2);
  await foyer.quit();
  await expect.poll(marked).toEqual([]);
});
