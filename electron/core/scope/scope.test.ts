import * as fc from "fast-check";
import { expect, test } from "vitest";
import { openHost, scratchHome } from "../../../e2e/support/host.ts";
import { projectHost } from "../../../e2e/support/project.ts";
import { isSwitchedOff } from "../../../shared/chat.ts";
import { chatSwitches } from "../../../shared/reach.ts";
import { flowGrants } from "../policy/decide.ts";
import { requireOpen } from "./bounds.ts";

const [SERVERS, PROVIDERS, PROJECTS] = [
  ["a", "b", "c", "d"],
  ["local", "lab", "cloud"],
  ["one", "two"],
];
const work = (server) => ({ calls: [{ name: `${server}__work`, arguments: {} }] });
const within = (items, bound) => expect(bound).toEqual(expect.arrayContaining(items));

test("whatever is moved, switched, added or removed, a chat stays inside its project and gains nothing unasked", async () => {
  const home = scratchHome();
  const flows = [{ from: "*", to: "*" }];
  home.write("rules.json", { flows });
  const { api, store, scopes, servers } = openHost(home);
  const [server, projectName] = [fc.constantFrom(...SERVERS), fc.constantFrom(...PROJECTS)];
  const limits = fc.record({
    servers: fc.subarray(SERVERS, { minLength: 1 }),
    providers: fc.option(fc.subarray(PROVIDERS, { minLength: 1 }), { nil: undefined, freq: 3 }),
  });
  const step = fc.oneof(
    fc.tuple(fc.constant("move"), fc.option(projectName, { freq: 3 })),
    fc.tuple(fc.constantFrom("switch", "add", "read"), server),
    fc.tuple(fc.constantFrom("remove", "make"), projectName, limits),
  );
  const find = (name) => api.projects.overview().projects.find((it) => it.name === name);
  const make = (name, settings) => {
    api.projects.save({ name, ...settings });
    api.projects.editRights(name, { add: { share: settings.servers } });
  };

  const property = fc.property(limits, limits, fc.array(step, { minLength: 6, maxLength: 14 }), (one, two, steps) => {
    for (const name of PROJECTS) api.projects.remove(name);
    make("one", one);
    make("two", two);
    const present = new Set(["a", "b"]);
    const writeServers = () => home.setServers(Object.fromEntries([...present].map((it) => [it, { command: it }])));
    writeServers();
    const chatId = store.chats.create("Why?", "one");
    store.turns.begin(chatId);
    const reached = () => {
      const { switchedOff } = scopes.of(chatId);
      return servers.all().flatMap(({ name }) => (isSwitchedOff(switchedOff, name, null) ? [] : name));
    };
    const admitted = () =>
      PROVIDERS.filter((provider) => {
        try {
          requireOpen(scopes.of(chatId), `${provider}/model`);
          return true;
        } catch {
          return false;
        }
      });
    const openFlows = (sources) =>
      reached().flatMap((server) => {
        const grants = flowGrants({ ...scopes.of(chatId), call: { server, tool: "t", arguments: {}, sources } });
        return [...grants].flatMap(([from, grant]) => (grant ? `${from} to ${server}` : []));
      });
    // What held when the chat last spoke, when the person last chose its servers, and when it read each source.
    let maySee = admitted();
    let chosen = SERVERS;
    const flowsAtReading = new Map();

    for (const [kind, name, settings] of steps) {
      const chat = store.chats.get(chatId);
      if (kind === "move" && (name === null || find(name))) api.projects.moveChat(chatId, name);
      if (kind === "remove") api.projects.remove(name);
      if (kind === "make" && !find(name)) make(name, settings);
      if (kind === "add") writeServers(present.add(name));
      if (kind === "switch" && scopes.of(chatId).offered.includes(name)) {
        const shown = chatSwitches(chat, scopes.of(chatId).offered);
        const others = shown.filter((it) => it.server !== name);
        const next = others.length < shown.length ? others : [...shown, { server: name, tool: null }];
        const before = reached();
        api.chats.setSwitchedOff(chatId, next);
        within(reached(), [...before, name]);
        chosen = next.length > 0 ? reached() : SERVERS;
      }
      if (kind === "read" && reached().includes(name)) {
        store.turns.begin(chatId);
        store.sources.add(chatId, name);
        maySee = admitted();
        const { project } = scopes.of(chatId);
        if (project)
          flowsAtReading.set(
            name,
            project.servers.map((to) => `${name} to ${to}`),
          );
      }

      const { project } = store.chats.get(chatId);
      const bounds = project === null ? { servers: SERVERS } : (find(project) ?? { servers: [], providers: [] });
      within(reached(), bounds.servers);
      within(reached(), chosen);
      within(admitted(), bounds.providers ?? PROVIDERS);
      within(admitted(), maySee);
      within(openFlows([...flowsAtReading.keys()]), [...flowsAtReading.values()].flat());
    }
  });
  await fc.assert(property, { seed: 14, numRuns: 60 });
});

test("a chat that leaves its project keeps its model and its limit, and what it read asks before it goes further", async () => {
  const { api, begin, say, outside, local } = await projectHost();
  local.push(work("inside"), { text: "Read." }, work("outside"));
  const { chat } = await begin();
  api.projects.moveChat(chat.id, null);
  await expect(say("More", chat.id, { model: "cloud/test" })).rejects.toThrow("keeps the limit of a project");
  const { waiting } = await say("More", chat.id);
  expect([waiting.length, outside.received()]).toEqual([1, []]);
});

test("a chat that is moved into a project takes its model, and keeps its limit only if it went on there", async () => {
  const { api, say, local } = await projectHost();
  const { chat } = await say("Go", null, { model: "cloud/test" });
  const move = (...projects) => projects.map((project) => api.projects.moveChat(chat.id, project));
  move("shop", null);
  expect(api.chats.get(chat.id).providers).toBeNull();
  move("shop");
  await say("More", chat.id);
  move(null);
  expect([local.requests.length, api.chats.get(chat.id).providers]).toEqual([1, ["local"]]);
});

test("a running chat cannot be moved", async () => {
  const { api } = await projectHost({ script: [{ hold: new Promise(() => {}) }] });
  const { id } = await api.chats.send({ chatId: null, project: "shop", text: "Go", attachments: [] });
  expect(() => api.projects.moveChat(id, null)).toThrow("still running");
});

test("while projects.json is broken its projects keep their limits and ask, and other chats go on as before", async () => {
  const { home, begin, say, local, cloud } = await projectHost();
  home.write("projects.json", "{ broken");
  for (const model of [local, cloud]) model.push(work("inside"));
  expect((await begin()).waiting).toMatchObject([{ reason: expect.stringContaining("projects.json, line 1") }]);
  expect((await say()).calls).toMatchObject([{ status: "succeeded" }]);
});
