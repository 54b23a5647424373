import { existsSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { openHost, scratchHome } from "../../../e2e/support/host.ts";
import { projectsJsonSchema } from "../config/json-schemas.ts";
import { parseProjects } from "../config/projects-file.ts";

const NAMES = ["a", "b"];
const rule = (action, server = "a", tool = "*") => ({ action, server, tool });

function setUp(projects: object | string) {
  const home = scratchHome();
  const write = (content) => home.write("projects.json", typeof content === "string" ? content : { projects: content });
  write(projects);
  const host = openHost(home);
  return {
    ...host,
    home,
    save: (content) => [write(content), host.config.catchUp()],
    shop: () => host.api.projects.overview().projects.find(({ name }) => name === "shop"),
    acceptAll: () => host.api.trust.accept(host.api.trust.heldEdits().map(({ id }) => id)),
  };
}

/** All that a project lets happen, each as a line. */
function permissions(project): string[] {
  if (!project) return [];
  const { servers, providers = [...NAMES, "another"], share, reads, rules, flows } = project;
  const fits = (pattern, name) => pattern === "*" || pattern === name;
  const pairs = NAMES.flatMap((one) => NAMES.map((other) => [one, other]));
  const ruled = (server, tool, ...actions) =>
    rules.some((it) => actions.includes(it.action) && fits(it.server, server) && fits(it.tool, tool));
  return [
    ...servers.map((it) => `server ${it}`),
    ...providers.map((it) => `provider ${it}`),
    ...share.map((it) => `share ${it}`),
    ...reads.map((it) => `read ${it.server} ${it.definition}`),
    ...pairs.flatMap(([one, other]) => [
      ...(ruled(one, other, "allow") ? [`allowed ${one}/${other}`] : []),
      ...(ruled(one, other, "deny") ? [] : [`not denied ${one}/${other}`]),
      ...(ruled(one, other, "deny", "ask") ? [] : [`not asked ${one}/${other}`]),
      ...(flows.some(({ from, to }) => fits(from, one) && fits(to, other)) ? [`flow ${one} ${other}`] : []),
    ]),
  ];
}

test("after any outside edits a project allows no more than was accepted, and no more than is written", async () => {
  const [name, pattern] = [fc.constantFrom(...NAMES), fc.constantFrom(...NAMES, "*")];
  const few = (item) => fc.array(item, { maxLength: 2 });
  const fields = {
    servers: few(name),
    providers: fc.option(few(name), { nil: undefined }),
    share: few(name),
    reads: few(fc.record({ server: name, tool: fc.constant("t"), definition: name })),
    rules: few(fc.record({ action: fc.constantFrom("allow", "ask", "deny"), server: pattern, tool: pattern })),
    flows: few(fc.record({ from: pattern, to: pattern })),
  };
  const edit = fc.oneof(
    { arbitrary: fc.record(fields, { requiredKeys: [] }), weight: 4 },
    fc.constantFrom("removed", "", "{ broken"),
  );
  const { save, shop, acceptAll } = setUp({});
  await fc.assert(
    fc.property(fc.record(fields), fc.array(edit, { minLength: 1, maxLength: 4 }), (accepted, edits) => {
      save({ shop: accepted });
      acceptAll();
      expect(permissions(shop())).toEqual(permissions(accepted));
      let written = accepted;
      for (const edit of edits) {
        if (typeof edit === "string") save(edit === "removed" ? {} : edit);
        else {
          written = { ...written, ...edit };
          save({ shop: written });
          expect(permissions(written)).toEqual(expect.arrayContaining(permissions(shop())));
        }
        expect(permissions(accepted)).toEqual(expect.arrayContaining(permissions(shop())));
      }
    }),
    { seed: 14, numRuns: 150 },
  );
});

test("an edit's additions wait and are shown, while the rest of it applies", () => {
  const { save, shop, api, acceptAll } = setUp({ shop: { servers: ["a", "b"], providers: ["local"] } });
  save({ shop: { servers: ["a", "prod"], instructions: "Be brief." } });
  expect(shop()).toMatchObject({ servers: ["a"], providers: ["local"], instructions: "Be brief." });
  expect(api.trust.heldEdits()).toMatchObject([
    {
      before: "Project shop\n  use the server a\n  send chats to the provider local",
      after: "Project shop\n  use the server a\n  use the server prod\n  send chats to any provider",
    },
  ]);
  acceptAll();
  expect([shop().servers, shop().providers, api.trust.heldEdits()]).toEqual([["a", "prod"], undefined, []]);
});

test("a project that is written later can be used at once, but grants nothing until it is accepted", () => {
  const { save, shop, api } = setUp({});
  save({ shop: { servers: ["a"], rules: [rule("deny", "a", "drop")] } });
  expect(api.trust.heldEdits()).toEqual([]);
  save({ other: { servers: ["a"], share: ["a"], rules: [rule("allow")] } });
  expect([shop(), api.projects.overview().projects]).toMatchObject([undefined, [{ rules: [], share: [] }]]);
});

test("a change in the window accepts nothing that is held, and keeps the file's comments", () => {
  const { home, save, shop, api } = setUp({ shop: { servers: ["a"] } });
  save(`{ "projects": { "shop": {\n // Mine\n "servers": ["a"], "share": ["a", "b"] } } }`);
  api.projects.save({ name: "shop", servers: ["a", "b"] }, "shop");
  api.projects.editRights("shop", { add: { rules: [rule("allow")] } });
  expect(shop()).toMatchObject({ servers: ["a", "b"], rules: [rule("allow")], share: [] });
  expect([api.trust.heldEdits().length, home.read("projects.json")]).toEqual([1, expect.stringContaining("// Mine")]);
});

test("a renamed project keeps its chats, deleted ones too, and its rights", async () => {
  const { api, store, scopes } = setUp({ shop: { servers: ["a"], rules: [rule("allow")] }, other: { servers: [] } });
  const chatId = store.chats.create("Why?", "shop");
  await api.chats.delete(chatId);
  expect(() => api.projects.save({ name: "other", servers: [] }, "shop")).toThrow("already a project");
  api.projects.save({ name: "store", servers: ["a"] }, "shop");
  api.chats.restore(chatId);
  expect(scopes.of(chatId)).toMatchObject({ project: { name: "store" }, rules: [rule("allow")], providers: null });
  expect(api.trust.heldEdits()).toEqual([]);
});

test("a new project with the name of a removed one lifts no limit from the chats that were left", () => {
  const { api, store, scopes } = setUp({ shop: { servers: ["a"], providers: ["local"] } });
  const chatId = store.chats.create("Why?", "shop");
  store.sources.add(chatId, "a");
  api.projects.remove("shop");
  api.projects.save({ name: "shop", servers: ["a", "b"] });
  expect(scopes.of(chatId)).toMatchObject({ closed: null, providers: ["local"], carried: new Map([["a", "project"]]) });
  expect(scopes.ofNewChat({ project: "shop" }).providers).toBeNull();
});

test("a server that is removed in the window leaves every project, and a provider's removal lifts no limit", async () => {
  const reads = NAMES.map((server) => ({ server, tool: "t", definition: "1" }));
  const limits = { providers: ["local"], model: "local/qwen3", rules: [rule("deny")] };
  const { home, api, shop } = setUp({ shop: { servers: NAMES, share: NAMES, reads, ...limits } });
  home.write("settings.json", { providers: { local: { type: "ollama" } } });
  api.servers.saveFile('{ "mcpServers": { "a": { "command": "a" } } }', "");
  await api.servers.remove("a");
  api.settings.update({ systemPrompt: "Be brief." });
  await api.settings.removeProvider("local");
  expect(shop()).toMatchObject({ servers: ["b"], share: ["b"], reads: [reads[1]], ...limits });
});

test("removing a server makes no projects.json", async () => {
  const home = scratchHome();
  home.setServers({ a: { command: "a" } });
  await openHost(home).api.servers.remove("a");
  expect(existsSync(join(home.path, "projects.json"))).toBe(false);
});

test.each([
  ['{ "servers": [], "provider": ["local"] }', "provider"],
  ['{ "servers": [], "providers": ["local"], "providers": ["cloud"] }', "providers"],
  ['{ "folder": "/code" }', "servers"],
  ['{ "servers": [], "folder": "code" }', "Write a full path"],
])("the project %s is refused, with the place", (project, cause) => {
  expect(() => parseProjects(`{ "projects": { "shop": ${project} } }`)).toThrow(cause);
});

test("the JSON Schema in config/ is that of the code", async () => {
  await expect(`${JSON.stringify(projectsJsonSchema(), null, 2)}\n`).toMatchFileSnapshot(
    "../../../config/projects.schema.json",
  );
});
