import { readFileSync } from "node:fs";
import { expect, test } from "./support/app.ts";
import { audit } from "./support/audit.ts";
import { stagedServer } from "./support/staged.ts";

const ORDERS = `[${Array.from(
  { length: 300 },
  (_, at) => `{"id":${9007199254740993n + BigInt(at)},"region":"${at % 3 ? "eu" : "=us"}","total":${at - 2}}`,
)}]`;
const LOG = Array.from({ length: 900 }, (_, at) => `entry ${at + 1}`).join("\n");
const tools = [
  { name: "orders", reply: ORDERS },
  { name: "log", reply: LOG },
];
const calls = tools.map(({ name }) => ({ name: `box__${name}`, arguments: {} }));

test("citations open their line or row, where a person sorts, filters, queries and saves", async ({ foyer, model }) => {
  model.push({ calls }, { text: "Read." });
  await foyer.launch({
    servers: { box: stagedServer(foyer.scratch, "box", { tools }).entry },
    settings: model.settings,
  });
  const { page } = foyer;
  await foyer.send("Look");
  await foyer.button("Allow all 2").click();
  await foyer.answered("Read.");
  const [orders, log] = JSON.stringify(model.requests.at(-1)).match(/(?<=\[id: \\")\w{16}/g);
  model.push({
    text: `A [sale](result:${orders}#R200), an [entry](result:${log}#L700), [more](result:${log}#L901), [air](result:0).`,
  });
  await foyer.send("Cite");
  await foyer.answered("more Points nowhere: no line 901 in a result of 900 lines");
  await expect(foyer.log).toContainText("air Points nowhere: this chat has no such result");
  await expect(foyer.log.getByRole("link")).toHaveText(["sale", "entry"]);

  const viewer = page.getByRole("dialog");
  const cited = viewer.locator('[aria-current="true"]');
  const firstRow = viewer.locator("tbody tr").first().getByRole("cell");
  await foyer.log.getByRole("link", { name: "entry" }).press("Enter");
  await expect(cited).toHaveText("700entry 700");
  await expect(cited).toBeInViewport();
  await foyer.button(`Copy the id ${log}`).click();
  await expect.poll(() => foyer.copiedText()).toBe(log);
  await page.keyboard.press("Escape");
  await expect(foyer.log.getByRole("link", { name: "entry" })).toBeFocused();

  await foyer.log.getByRole("link", { name: "sale" }).click();
  await expect(cited).toBeInViewport();
  await foyer.button("id", viewer).focus();
  for (const key of ["ArrowRight", "ArrowRight", "Enter", "Enter"]) await page.keyboard.press(key);
  await expect(firstRow).toHaveText(["300", "9007199254741292", "eu", "297"]);
  await viewer.getByLabel("Filter").fill("region:us total<2");
  await expect(viewer).toContainText("2 of 300 rows");
  const saved = foyer.file("saved");
  await foyer.chooseFile(saved);
  await foyer.button("Save CSV…").click();
  await expect(viewer).toContainText("Saved to");
  expect(readFileSync(saved, "utf8")).toBe(
    `\ufeffid,region,total\r\n9007199254740996,"'=us",1\r\n9007199254740993,"'=us",-2\r\n`,
  );
  await foyer.button("Cited row 200").click();
  await expect(cited.getByRole("cell")).toHaveText(["200", "9007199254741192", "eu", "197"]);
  await expect(cited).toBeInViewport();

  await foyer.button("SQL").click();
  const box = viewer.getByRole("textbox", { name: "SQL" });
  const run = async (sql) => {
    await box.fill(sql);
    await box.press("ControlOrMeta+Enter");
  };
  await run("SELECT sum(hash(range)) FROM range(1e12::BIGINT)");
  await expect(viewer).toContainText("Running…");
  await box.press("Escape");
  await expect(viewer).toContainText("Stopped");
  await run("SELECT nope FROM result");
  await expect(viewer.getByRole("alert")).toContainText("nope");
  await run(`SELECT id, line, -1.25 AS fee FROM result JOIN "${log}" ON n = total WHERE total = 4`);
  await expect(firstRow).toHaveText(["1", "9007199254740999", "entry 4", "-1.25"]);
  await audit(foyer, "viewer query");
  await foyer.button("Save JSON…").click();
  await expect
    .poll(() => readFileSync(saved, "utf8"))
    .toBe('[\n  {"id": 9007199254740999, "line": "entry 4", "fee": -1.25}\n]\n');
  await foyer.button("Close", viewer).click();

  await foyer.show("New chat");
  model.push({ text: `[Theirs](result:${log})` });
  await foyer.send("Cite the other chat");
  await foyer.answered("Theirs Points nowhere: this chat has no such result");

  await foyer.show("Servers");
  await page.locator(".tool-line", { hasText: "orders" }).click();
  await foyer.button("Run").click();
  await foyer.button("total").click();
  await foyer.button("total").click();
  await expect(page.getByRole("row").nth(1)).toHaveText("9007199254741292eu297");
  await foyer.button("Open in viewer").click();
  await foyer.button("SQL").click();
  await run("SELECT count(*) FROM result");
  await expect(firstRow).toHaveText(["1", "300"]);
});
