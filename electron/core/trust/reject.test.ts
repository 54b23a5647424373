import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { foyer, onTerminal, openHost, scratchHome } from "../../../e2e/support/host.ts";

const rule = (action, tool) => ({ action, server: "s", tool });
const KEY = "sk-live-4f9a8b7c6d5e4f3a2b1c";

/** `edited` is written from outside, with a comment, while a call seems to run. No server is started. */
function held(name, accepted, edited) {
  const home = scratchHome();
  home.write(name, accepted);
  const host = openHost(home);
  Object.assign(host.store.calls, { anyUnderWay: () => true });
  const save = (content) => {
    home.write(name, typeof content === "string" ? content : `// Mine\r\n${JSON.stringify(content, null, 2)}`);
    host.config.catchUp();
  };
  save(edited);
  const { trust } = host.api;
  const ids = () => trust.heldEdits().map(({ id }) => id);
  function reject() {
    const text = home.read(name);
    const [{ keptAt }] = trust.reject(ids());
    expect(readFileSync(keptAt, "utf8")).toBe(text);
    expect([trust.heldEdits(), openHost(home).api.trust.heldEdits()]).toEqual([[], []]);
    expect(home.read(name)).toContain("// Mine");
    return parse(home.read(name));
  }
  return { home, host, trust, save, ids, reject };
}

test("rejected rules are the accepted ones again, with the edit's comments and denials", () => {
  const accepted = { rules: [rule("allow", "read"), rule("deny", "drop")], flows: [{ from: "a", to: "s" }] };
  const edited = { rules: [rule("allow", "*"), rule("deny", "send")], flows: [{ from: "*", to: "*" }] };
  const { host, reject } = held("rules.json", accepted, edited);
  const expected = { rules: [rule("deny", "send"), ...accepted.rules], flows: accepted.flows };
  expect([reject(), host.files.rules.value]).toEqual([expected, expected]);
});

test("a deleted rules.json is written again", () => {
  const { home, host, trust, ids } = held("rules.json", { rules: [rule("deny", "drop")] }, "{}");
  rmSync(join(home.path, "rules.json"));
  host.config.catchUp();
  expect(trust.reject(ids())).toMatchObject([{ keptAt: null }]);
  expect(parse(home.read("rules.json"))).toEqual({ rules: [rule("deny", "drop")] });
});

test("only the version that was shown is rejected, and no copy replaces another", () => {
  const { home, trust, save, ids, reject } = held("rules.json", {}, { rules: [rule("allow", "a")] });
  const shown = ids();
  home.write("rules.json", { rules: [rule("allow", "b")] });
  expect(() => trust.reject(shown)).toThrow("changed again");
  expect(home.read("rules.json")).toContain('"b"');
  for (const tool of ["c", "d"]) {
    save({ rules: [rule("allow", tool)] });
    reject();
  }
  const copies = readdirSync(home.path).filter((name) => name.includes("rejected"));
  expect(copies).toEqual(["rules.json.rejected-1", "rules.json.rejected-2"]);
  expect(statSync(join(home.path, copies[0])).mode & 0o777).toBe(0o600);
});

test("a rejected project loses what it gained, and keeps the rest of the edit", () => {
  const shop = { servers: ["a", "b"], providers: ["local"], rules: [rule("deny", "drop")] };
  const edited = {
    shop: { servers: ["a", "c"], instructions: "New", share: ["a", "c"], rules: [rule("allow", "*")] },
    fresh: { servers: ["a"], rules: [rule("allow", "*"), rule("ask", "x")] },
  };
  expect(held("projects.json", { projects: { shop } }, { projects: edited }).reject().projects).toEqual({
    shop: { servers: ["a"], providers: ["local"], instructions: "New", share: [], rules: shop.rules },
    fresh: { servers: ["a"], rules: [rule("ask", "x")] },
  });
});

test("rejected servers are as they were, but for what the edit switched off", () => {
  const db = { command: "db", args: ["--read-only"], env: { API_KEY: KEY }, production: true };
  const edited = { db: { command: "db", cwd: "/", env: db.env, disabledTools: ["drop"] }, fresh: { command: "x" } };
  const { trust, reject } = held("servers.json", { mcpServers: { db } }, { mcpServers: edited });
  expect(trust.heldEdits().map(({ kind }) => kind)).toEqual(["server", "server", "production"]);
  expect(reject()).toEqual({ mcpServers: { db: { ...db, disabledTools: ["drop"] } } });
});

test("rejecting one server leaves another held", () => {
  const { trust, ids } = held("servers.json", {}, { mcpServers: { a: { command: "a" }, b: { command: "b" } } });
  trust.reject(ids().slice(0, 1));
  expect(trust.heldEdits()).toMatchObject([{ name: "b" }]);
});

test("a key that the edit removed is asked for as a secret", () => {
  const local = { type: "openai-compatible", baseUrl: "http://127.0.0.1:1/v1", apiKey: KEY };
  const edited = {
    stepLimit: 5,
    providers: { local: { type: "openai-compatible", baseUrl: "http://127.0.0.1:2/v1" } },
  };
  expect(held("settings.json", { providers: { local } }, edited).reject()).toEqual({
    stepLimit: 5,
    providers: { local: { ...local, apiKey: expect.stringMatching(/^\$\{secret:local-\w{6}\}$/) } },
  });
});

test("an edit that cannot be undone stays held", () => {
  const twice = '{ "mcpServers": { "db": { "command": "db", "command": "other" } } }';
  const { host, trust, ids } = held("servers.json", { mcpServers: { db: { command: "db" } } }, twice);
  expect(() => trust.reject(ids())).toThrow("still held");
  expect(host.servers.get("db").entry.command).toBe("db");
});

test("the command line rejects by id, all at once, or when asked on a terminal", async () => {
  const { home, save, ids } = held("rules.json", {}, { rules: [rule("allow", "a")] });
  const stale = ids();
  save({ rules: [rule("allow", "b")] });
  expect(await foyer(home, ["trust", "--reject", ...stale])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("nothing was rejected"),
  });
  expect(await foyer(home, ["trust", "--reject", "--json"])).toMatchObject({
    code: 0,
    json: [{ id: ids()[0], accepted: false, rejected: true, keptAt: join(home.path, "rules.json.rejected-1") }],
  });
  save({ rules: [rule("allow", "c")] });
  const terminal = onTerminal(home, ["trust"]);
  await terminal.answer("r = reject", "r");
  expect(await terminal.finished()).toContain("rules.json.rejected-2");
  expect(parse(home.read("rules.json")).rules).toEqual([]);
});
