import { expect, test } from "vitest";
import { foyer, oddServer, scratchHome, scriptedModel } from "../../e2e/support/host.ts";
import { readCalls } from "../../e2e/support/servers.ts";

test("foyer trust releases the calls that waited for the accepted rule, and sees their turn out", async () => {
  const home = scratchHome();
  home.setServers({ odd: oddServer({}, home.log) });
  home.write("rules.json", { rules: [] });
  await scriptedModel(home, [{ calls: [{ name: "odd__reply", arguments: {} }] }, { text: "Done." }]);
  expect((await foyer(home, ["run", "Go"])).code).toBe(3);
  home.write("rules.json", { rules: [{ action: "allow", server: "odd", tool: "reply" }] });
  const { code, json, stderr } = await foyer(home, ["trust", "--yes", "--json"]);
  expect([code, json]).toMatchObject([0, [{ kind: "rules", accepted: true }]]);
  expect(stderr).toContain("went on (done)");
  expect(readCalls(home.log)).toHaveLength(1);
});

test("foyer tools leaves out a tool that is only for Apps", async () => {
  const home = scratchHome();
  const tool = (name: string, visibility: string[]) => ({ name, inputSchema: {}, _meta: { ui: { visibility } } });
  home.setServers({
    odd: oddServer({ pages: { "": { tools: [tool("both", ["model", "app"]), tool("app", ["app"])] } } }),
  });
  expect((await foyer(home, ["tools", "--json"])).json.map(({ name }) => name)).toEqual(["both"]);
});
