import { expect, test, toolResults } from "./support/app.ts";
import { audit } from "./support/audit.ts";
import { stagedServer } from "./support/staged.ts";

const code = `await Promise.all([1, 2, 3].map((issue) => call("tracker__add_label", { issue, label: "stale" })));
for (let issue = 1; issue <= 8; issue++) await call("tracker__close_issue", { issue });
return "Closed them";`;

test("a script's calls are one table, then a loop that outlasts a crash, and are listed under it", async ({
  foyer,
  model,
}) => {
  const tracker = stagedServer(foyer.scratch, "tracker", { tools: [{ name: "add_label" }, { name: "close_issue" }] });
  model.push({ calls: [{ name: "run_script", arguments: { code } }] }, { text: "Finished." });
  await foyer.launch({ servers: { tracker: tracker.entry }, settings: model.settings });
  await foyer.send("Close the stale ones");
  await expect(foyer.approval.getByRole("table").getByRole("row")).toHaveCount(4);
  await expect(foyer.log).toContainText('return "Closed them"');
  await foyer.button("Allow all 3").click();
  await expect(foyer.button("A script asks", foyer.card("tracker", "close_issue"))).toBeVisible();
  await audit(foyer, "a script that asks");
  await foyer.crash();

  await foyer.launch();
  await foyer.button("Allow for the rest of this script").click();
  await foyer.answered("Finished.");
  expect(tracker.received().map((call) => call.arguments.issue)).toEqual([1, 2, 3, 1, 2, 3, 4, 5, 6, 7, 8]);
  expect(toolResults(model)[0]).toContain("Closed them");
  await expect(foyer.callLine("close_issue")).toHaveCount(0);
  await foyer.button(/^Script add_label × 3 ?, closed 8 issues 11 calls/).click();
  await foyer.button("Show 6 earlier calls").click();
  await expect(foyer.callLine("close_issue")).toHaveCount(8);
});
