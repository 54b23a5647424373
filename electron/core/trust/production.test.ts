import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openHost, scratchHome } from "../../../e2e/support/host.ts";
import { parseEntry } from "../config/servers-file.ts";

// No test here starts a server.
const DB = { command: "db-server", env: { DATABASE: "live" } };
const MARKED = { ...DB, production: true };
const STAGING = { ...DB, env: { DATABASE: "staging" } };

function setUp(servers = { db: MARKED }) {
  const home = scratchHome();
  home.setServers(servers);
  const host = openHost(home);
  const save = (next) => {
    if (typeof next === "string") home.write("servers.json", next);
    else home.setServers(next);
    host.config.catchUp();
  };
  return { home, host, save };
}
const stateOf = ({ scopes, api }) => ({
  production: scopes.of(null).production,
  held: api.trust.heldEdits().map(({ kind, name }) => `${kind} ${name}`),
});
const heldAs = (name) => ({ production: [name], held: [`production ${name}`] });
const FREE = { production: [], held: [] };
const acceptAll = ({ api }) => api.trust.accept(api.trust.heldEdits().map(({ id }) => id));
const duringCall = (host) => Object.assign(host.store.calls, { anyUnderWay: () => true });

test.each(
  Object.entries({
    "is deleted": [{ db: DB }],
    "is set to false": [{ db: { ...DB, production: false } }],
    "goes with a new target": [{ db: { command: "other" } }],
    "goes while the entry is away": [{}, { db: DB }],
    "goes while the file is broken": ["{", { db: DB }],
    "goes while the entry is broken": [{ db: { ...DB, args: 1 } }, { db: DB }],
    "goes with the name": [{ other: DB }],
    "goes with the name and a variable": [{ other: { ...DB, env: { DATABASE: "live", X: "1" } } }],
    "goes with the name, and then the target changes": [{ other: DB }, { other: { command: "other" } }],
    "stays behind when the entry is copied": [{ db: MARKED, other: DB }, { other: DB }],
    "goes after a rename": [{ other: MARKED }, { other: DB }],
  }),
)("a mark that %s holds, through a restart, until that is accepted", (_, edits) => {
  const { home, host, save } = setUp();
  for (const edit of edits) save(edit);
  const [name] = Object.keys(edits.at(-1));
  const reopened = openHost(home);
  expect([stateOf(host), stateOf(reopened)]).toEqual([heldAs(name), heldAs(name)]);
  acceptAll(reopened);
  expect([stateOf(reopened), stateOf(openHost(home))]).toEqual([FREE, FREE]);
});

test("a mark that goes while Foyer is closed holds, even if the file went too", async () => {
  const { home, host } = setUp();
  await host.close();
  rmSync(join(home.path, "servers.json"));
  await openHost(home).close();
  home.setServers({ db: DB });
  expect(stateOf(openHost(home))).toEqual(heldAs("db"));
});

test("a staging server with the same command is left alone, unless it takes production's place", () => {
  const { host, save } = setUp({ db: MARKED, staging: STAGING });
  save({ staging: STAGING });
  expect(stateOf(host)).toEqual(FREE);
  save({ db: { command: "other", production: true }, staging: DB });
  expect(stateOf(host)).toEqual({ production: ["db", "staging"], held: ["production staging"] });
});

test("the switch, the editor and Remove apply at once, and the switch also settles a held mark", async () => {
  const { home, host, save } = setUp({ db: DB });
  const { servers } = host.api;
  servers.update({ server: "db", isProduction: true });
  expect(stateOf(host)).toEqual({ production: ["db"], held: [] });
  servers.update({ server: "db", isProduction: false });
  expect([stateOf(host), JSON.parse(home.read("servers.json"))]).toEqual([FREE, { mcpServers: { db: DB } }]);

  for (const it of [MARKED, DB]) save({ db: it });
  servers.update({ server: "db", isProduction: false });
  expect(stateOf(host)).toEqual(FREE);

  save({ db: MARKED });
  servers.saveFile(JSON.stringify({ mcpServers: { db: DB } }), home.read("servers.json"));
  expect(stateOf(host)).toEqual(FREE);

  save({ db: MARKED });
  host.files.servers.edit(() => [[["mcpServers", "db"], undefined]]);
  save({ db: DB });
  expect(stateOf(host)).toEqual(FREE);
});

test("another change in Foyer, or mending the file there, does not accept a lost mark", () => {
  const { home, host, save } = setUp();
  const text = JSON.stringify({ mcpServers: { db: DB } });
  save(`${text}}`);
  host.api.servers.saveFile(text, home.read("servers.json"));
  host.api.servers.update({ server: "db", modelReadsResources: true });
  expect(stateOf(host)).toEqual(heldAs("db"));
});

test("a new mark applies at once during a call, even to a held entry, and changes no fingerprint", () => {
  const { host, save } = setUp({ db: DB });
  const fingerprint = () => host.servers.get("db").fingerprintOf({ name: "t" });
  const before = fingerprint();
  duringCall(host);
  save({ db: MARKED });
  expect(stateOf(host)).toEqual({ production: ["db"], held: [] });
  save({ db: { ...MARKED, args: ["x"] }, fresh: { command: "new", production: true } });
  expect(stateOf(host).held).toEqual(["server db", "server fresh"]);
  expect(host.servers.overview().servers.map((it) => it.isProduction)).toEqual([true, true]);
  expect(fingerprint()).toBe(before);
});

test.each([
  ...["Production", "prodution", "prodcution", "prod", "isProduction", "is_production"].map((key) => [key, true]),
  ...["true", "false", "yes", "", 1, 0, null, ["a"]].map((value) => ["production", value]),
])("%j: %j counts as the mark, with a warning", (key, value) => {
  const { home, host } = setUp({ db: { ...DB, [key]: value } });
  expect(host.servers.overview().servers).toMatchObject([
    { isProduction: true, warnings: [expect.stringContaining('counts as "production": true')] },
  ]);
  host.api.servers.update({ server: "db", isProduction: false });
  expect(JSON.parse(home.read("servers.json")).mcpServers.db).toEqual(DB);
});

test("other keys are no mark", () => {
  const { entry } = parseEntry({ ...DB, product: "x", protocol: "legacy", prod: false, env: { production: "1" } });
  expect(entry.production).toBe(false);
});

test("importing keeps the mark", async () => {
  const { home, host } = setUp({});
  const { candidates } = await host.api.servers.findInText(JSON.stringify({ mcpServers: { db: { ...DB, Prod: 1 } } }));
  await host.api.servers.add([{ id: candidates[0].id, name: "db", moved: [], reused: [], answers: {} }]);
  expect(JSON.parse(home.read("servers.json")).mcpServers.db).toEqual(MARKED);
});

test("a wildcard rule that can reach only production is flagged", () => {
  const { host } = setUp({ db: MARKED, staging: STAGING });
  const rules = ["db/*", "d*/query", "db/query", "*/query", "staging/*"].map((it) => {
    const [server, tool] = it.split("/");
    return { action: "allow", server, tool };
  });
  host.api.trust.editRules({ add: { rules: [...rules, { action: "deny", server: "db", tool: "*" }] } });
  expect(host.api.trust.warnings().map(({ rule }) => rule)).toEqual(["allow db/*", "allow d*/query"]);
});
