import { expect, test } from "vitest";
import { effectOf } from "./effect.ts";

const CLAIM = { readOnlyHint: true };
const effect = (name, values, { annotations = undefined, sorted = null, described = "" } = {}) => {
  const properties = Object.fromEntries(Object.keys(values).map((key) => [key, { description: described }]));
  return effectOf({ name, description: "", inputSchema: { properties }, annotations }, values, sorted);
};

test.each([
  ["read_file", { path: "/a" }],
  ["get_price", { symbol: "600519" }],
  ["search_issues", { query: "update the docs" }],
  ["query", { sql: "SELECT status, count(*) FROM orders WHERE id IN (1, 2) GROUP BY updated_at;" }],
  ["execute_sql", { query: "with a as (select 1) select * from a" }],
])("%s %j is a read", (name, values) => {
  expect(effect(name, values)).toBe("read");
});

test.each([
  ["write_file", { path: "/a" }],
  ["fetch", { url: "https://example.com" }],
  ["save_query", { sql: "SELECT 1" }],
])("%s %j is a change", (name, values) => {
  expect(effect(name, values)).toBe("change");
});

test.each([
  { command: "ls" },
  { steps: [{ cmd: ["make", "clean"] }] },
  { input: "rm -rf build" },
  { script: "document.forms[0].submit()" },
  { sql: "UPDATE orders SET total = 0" },
  { query: "/* report */ update orders set total = 0" },
  { q: "update orders o set total = 0" },
  { text: "DELETE FROM orders" },
  { sql: "SELECT 1; VACUUM" },
  { sql: "WITH gone AS (DELETE FROM orders RETURNING *) SELECT * FROM gone" },
  { sql: "SELECT * INTO copy FROM orders" },
  { sql: "SELECT pg_terminate_backend (7)" },
  { sql: 'SELECT "setval"(1)' },
  { sql: "SELECT setval/**/(1)" },
])("no name, claim or confirmation makes %j a read", (values) => {
  expect(effect("read_query", values, { annotations: CLAIM, sorted: "read" })).toBe("change");
});

test("nor an argument that only its description or its tool calls a command", () => {
  expect(effect("get", { it: "reboot" }, { annotations: CLAIM, described: "The shell command" })).toBe("change");
  expect(effect("run_shell", { it: "reboot" }, { annotations: CLAIM })).toBe("change");
});

test("the person's sorting outweighs the name", () => {
  expect(effect("list_users", {}, { sorted: "change" })).toBe("change");
  expect(effect("weather", {}, { sorted: "read" })).toBe("read");
});
