import { expect, test } from "vitest";
import { foyer } from "../../e2e/support/host.ts";
import { projectHome } from "../../e2e/support/project.ts";

const WORK = { calls: [{ name: "inside__work", arguments: {} }] };

test("`run --project` starts only the project's servers, and the chat stays in it", async () => {
  const { home, inside, outside, local, cloud } = await projectHome();
  local.push(WORK);
  const { chat, calls } = (await foyer(home, ["run", "Go", "--project", "shop", "--json"])).json;
  expect(calls).toMatchObject([{ server: "inside", status: "succeeded" }]);
  const inChat = (...flags) => foyer(home, ["run", "More", "--chat", chat, ...flags]);
  expect((await inChat()).code).toBe(0);
  const [model, attached, moved, unknown, chats] = await Promise.all([
    inChat("--model", "cloud/test"),
    inChat("--attach", "outside/note://a"),
    inChat("--project", "open"),
    foyer(home, ["run", "Go", "--project", "shpo"]),
    foyer(home, ["chats", "--json"]),
  ]);
  expect([model, attached, moved, unknown]).toMatchObject([
    { code: 1, stderr: expect.stringContaining('Choose a model of "local"') },
    { code: 1, stderr: expect.stringContaining('"outside" is not in the project "shop"') },
    { code: 2, stderr: expect.stringContaining('That chat is in the project "shop"') },
    { code: 2, stderr: expect.stringContaining('There is no project named "shpo"') },
  ]);
  expect(chats.json).toMatchObject([{ id: chat, project: "shop" }]);
  expect([inside.starts().length, outside.starts(), local.requests.length, cloud.requests]).toEqual([2, [], 3, []]);
});

test("`projects` lists them, and `tools --project` starts and lists only its servers", async () => {
  const { home, outside } = await projectHome({ shop: { folder: "~/code/shop" } });
  expect((await foyer(home, ["projects", "--json"])).json).toEqual([
    { name: "shop", servers: ["inside"], folder: "~/code/shop" },
    { name: "open", servers: ["inside", "outside"], folder: null },
  ]);
  const tools = await foyer(home, ["tools", "--project", "shop", "--json"]);
  expect([tools.json, outside.starts()]).toMatchObject([[{ server: "inside", name: "work" }], []]);
});

test("a broken projects.json stops a project's runs and decisions with exit code 2, and no others", async () => {
  const { home, inside, local } = await projectHome({ shop: { rules: [{ action: "ask", server: "*", tool: "*" }] } });
  local.push(WORK);
  const { chat, calls } = (await foyer(home, ["run", "Go", "--project", "shop", "--json"])).json;
  home.write("projects.json", '{ "projects": { "shop": }');
  const commands = [
    ["projects"],
    ["run", "Go", "--project", "shop"],
    ["run", "Go", "--chat", chat],
    ["approve", calls[0].id],
  ];
  for (const result of await Promise.all(commands.map((args) => foyer(home, args))))
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining("projects.json, line 1") });
  expect([(await foyer(home, ["run", "Go"])).code, inside.received()]).toEqual([0, []]);
  const { code, stderr } = await foyer(home, ["trust"]);
  expect([code, stderr]).toEqual([0, expect.stringContaining("projects.json")]);
});

test("`trust` shows an edit that adds to a project, which applies once it is accepted", async () => {
  const { home, editShop } = await projectHome();
  const shop = async () => (await foyer(home, ["projects", "--json"])).json[0].servers;
  await shop();
  editShop({ servers: ["inside", "outside"] });
  expect(await foyer(home, ["trust"])).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/\+ +use the server outside/),
  });
  expect(await shop()).toEqual(["inside"]);
  expect((await foyer(home, ["trust", "--yes", "--json"])).json).toMatchObject([{ kind: "projects", accepted: true }]);
  expect(await shop()).toEqual(["inside", "outside"]);
});

test("`trust --check` names what a project gets wrong, and a run warns only of its own project's rules", async () => {
  const rules = [
    { action: "deny", server: "inside", tool: "wrok" },
    { action: "allow", server: "outside", tool: "*" },
  ];
  const shop = { servers: ["inside", "gti"], providers: ["local", "lab"], model: "cloud/test", share: ["*"], rules };
  const { home } = await projectHome({ shop });
  const { code, stdout } = await foyer(home, ["trust", "--check"]);
  expect([code, stdout.trim().split("\n")]).toEqual([
    1,
    [
      'Check the project "shop". There is no server "gti".',
      'Check the project "shop". "share" names "*", which is not one of its servers.',
      'Check the project "shop". There is no provider "lab".',
      'Check the project "shop". Its own "providers" do not admit its model, cloud/test.',
      expect.stringMatching(/of the project "shop". The server lists no tool "wrok".$/),
      expect.stringMatching(/of the project "shop". The project has no server "outside".$/),
    ],
  ]);
  const run = async (...flags) => (await foyer(home, ["run", "Go", "--model", "local/test", ...flags])).stderr;
  expect(await Promise.all([run("--project", "shop"), run()])).toEqual([expect.stringContaining("wrok"), ""]);
});
