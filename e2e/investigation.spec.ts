import { expect, test, toolResults } from "./support/app.ts";
import { textOf } from "./support/scripted-model.ts";
import { readCalls, tappedSample } from "./support/servers.ts";

const PROPOSED_SQL = `SELECT a.app_version, a.http_status, count(*) AS attempts
FROM checkout_attempts a
LEFT JOIN cart_items i ON i.cart_id = a.cart_id
GROUP BY a.app_version, a.http_status`;
const EDITED_SQL = PROPOSED_SQL.replace("GROUP BY", "WHERE i.cart_id IS NULL\nGROUP BY");

test("ENG-101 is investigated across the three samples, with an edit, a denial and a restart", async ({
  foyer,
  model,
}) => {
  const names = ["tracker", "orders", "logs"];
  const received = (name) => readCalls(foyer.file(name));
  const servers = Object.fromEntries(
    names.map((name) => [name, tappedSample(name, { log: foyer.file(name), data: foyer.file("data") })]),
  );
  const logSearch = { query: "cart=5138", limit: 5 };
  model.push(
    { text: "I'll read the issue first.", calls: [{ name: "tracker__get_issue", arguments: { id: "ENG-101" } }] },
    {
      text: "Support names cart 5138.",
      calls: [
        { name: "orders__query", arguments: { sql: PROPOSED_SQL } },
        { name: "logs__search_logs", arguments: logSearch },
      ],
    },
    { calls: [{ name: "tracker__add_comment", arguments: { id: "ENG-101", body: "Cause found.\nClosing." } }] },
    { text: "## Cause\n\n`SUM()` over an empty cart is **NULL**." },
  );
  await foyer.launch({ servers, settings: model.settings });
  await expect(foyer.composer).toBeFocused();
  await foyer.serversReady(3);

  await test.step("attach the schema from the picker", async () => {
    await foyer.button("Attach a resource").click();
    await foyer.page.getByRole("combobox", { name: "Search resources" }).fill("schema");
    await foyer.page.getByRole("option", { name: /Orders schema/ }).click();
    await expect(foyer.page.getByRole("list", { name: "Attachments" })).toContainText("Orders schema");
    await foyer.send("Investigate ENG-101");
  });

  await test.step("nothing reaches a server before approval", async () => {
    const card = foyer.card("tracker", "get_issue");
    await expect(card).toContainText("Returns one issue with its description and comments.");
    await expect(card.getByRole("term")).toHaveText("id");
    await expect(card.getByRole("definition")).toHaveText("ENG-101");
    expect(model.requests[0].messages.map(textOf).join("\n")).toContain("CREATE TABLE checkout_attempts");
    expect(names.flatMap(received)).toEqual([]);
    await foyer.button("Allow once", card).click();
  });

  await test.step("two parallel calls wait in one dialog, through a restart", async () => {
    await expect(foyer.approval).toHaveAccessibleName("Approve 2 tool calls");
    await foyer.quit();
    await foyer.launch();
    await expect(foyer.approval).toHaveAccessibleName("Approve 2 tool calls");
    expect(await foyer.card("orders", "query").getByRole("definition").innerText()).toBe(PROPOSED_SQL);
    await expect(foyer.card("logs", "search_logs").getByRole("definition")).toHaveText(["cart=5138", "5"]);
    expect([...received("orders"), ...received("logs")]).toEqual([]);
    expect(model.requests).toHaveLength(2);
  });

  await test.step("edit the query and allow both", async () => {
    const card = foyer.card("orders", "query");
    await foyer.button("Edit", card).click();
    await card.getByRole("textbox", { name: "sql" }).fill(EDITED_SQL);
    await foyer.button("Allow once", card).click();
    await foyer.button("Allow once", foyer.card("logs", "search_logs")).click();
  });

  await test.step("deny the comment with a note", async () => {
    const card = foyer.card("tracker", "add_comment");
    await card.getByRole("textbox", { name: "Note for the model" }).fill("Do not close it yet");
    await foyer.button("Deny", card).click();
  });

  await foyer.answered("SUM() over an empty cart is NULL.");
  await expect(foyer.log.getByRole("heading", { name: "Cause" })).toBeVisible();
  await expect(foyer.callLine("query")).toContainText("Edited");
  await expect(foyer.callLine("add_comment")).toContainText("Denied");

  expect(received("tracker")).toEqual([{ tool: "get_issue", arguments: { id: "ENG-101" } }]);
  expect(received("orders")).toEqual([{ tool: "query", arguments: { sql: EDITED_SQL } }]);
  expect(received("logs")).toEqual([{ tool: "search_logs", arguments: logSearch }]);
  const [issue, rows, lines, denial] = toolResults(model);
  expect(issue).toContain("Checkout returns 500 on empty cart");
  expect(rows).toContain("| 2.14.0 | 500 |");
  expect(rows, "the model is told of the edit").toContain("WHERE i.cart_id IS NULL");
  expect(lines).toContain("NOT NULL constraint failed: orders.total_cents");
  expect(denial).toContain("Do not close it yet");
});

test("ENG-101 takes two prompts: the one decision, and the comment", async ({ foyer, model }) => {
  const call = (name, values = {}) => ({ name, arguments: values });
  const step = (name, values) => ({ calls: [call(name, values)] });
  const names = ["tracker", "orders", "logs"];
  const servers = Object.fromEntries(
    names.map((name) => [name, tappedSample(name, { log: foyer.file(name), data: foyer.file("data") })]),
  );
  const investigation = [
    step("tracker__get_issue", { id: "ENG-101" }),
    step("orders__query", { sql: "SELECT * FROM checkout_attempts WHERE cart_id = 5138" }),
    step("tracker__search_issues", { query: "checkout" }),
    step("logs__search_logs", { query: "cart=5138" }),
    step("orders__query", { sql: "SELECT count(*) FROM cart_items" }),
    { calls: [call("logs__list_services"), call("tracker__get_issue", { id: "ENG-101" })] },
    step("logs__search_logs", { query: "NOT NULL" }),
    step("tracker__add_comment", { id: "ENG-101", body: "Cause: NOT NULL constraint failed: orders.total_cents" }),
    { text: "Commented." },
  ];
  model.push(...investigation);
  await foyer.launch({ servers, settings: model.settings });
  await foyer.serversReady(3);
  await foyer.send("Investigate ENG-101");
  const prompts = await foyer.answerAll("Commented.", async (card) => {
    await expect(foyer.approval).not.toContainText("has read from");
    if (card !== "tracker add_comment") return foyer.decideOnce();
    await expect(foyer.approval.getByRole("mark")).toHaveAttribute("data-source", /logs/);
    await foyer.button("Allow once").click();
  });
  expect(prompts).toEqual(["tracker get_issue", "tracker add_comment"]);
  expect(names.map((name) => readCalls(foyer.file(name)).length)).toEqual([4, 2, 3]);
});

test("one click on the empty state starts the sample workspace", async ({ foyer, model }) => {
  await foyer.launch({ settings: model.settings });
  await foyer.button(/^Bring your own servers/).click();
  await expect(foyer.button("Look in installed apps")).toBeVisible();
  await foyer.show("New chat");
  await foyer.button(/^Try the sample workspace/).click();
  await foyer.serversReady(3);
  await foyer.button(/^Investigate ENG-101/).click();
  await expect(foyer.composer).toHaveValue(/ENG-101/);
  await expect(foyer.composer).toBeFocused();
});
