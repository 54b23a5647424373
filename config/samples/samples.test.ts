import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { describe, expect, onTestFinished, test } from "vitest";
import { nodeEntry } from "../../e2e/support/servers.ts";
import { fromRoot } from "../../scripts/paths.js";

function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "foyer-sample-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

async function start(name, { env = {}, mode = { pin: "2026-07-28" } } = {}) {
  const client = new Client({ name: "test", version: "1.0.0" }, { versionNegotiation: { mode } });
  onTestFinished(() => client.close());
  await client.connect(new StdioClientTransport(nodeEntry(fromRoot("dist/samples", `${name}.js`), [], env)));
  const expecting = (isError) => async (tool, args) => {
    const result = await client.callTool({ name: tool, arguments: args });
    expect(result.isError ?? false, result.content[0].text).toBe(isError);
    return result.content[0].text;
  };
  return { client, call: expecting(false), refusal: expecting(true) };
}

test.each([
  ["tracker", { get_issue: true, search_issues: true, add_comment: false, attach_file: false }],
  ["orders", { query: true, get_february_orders: true }],
  ["logs", { search_logs: true, list_services: true, get_delivery_log: true }],
])("%s also takes the older handshake, and says which tools only read", async (name, expected) => {
  const { tools } = await (await start(name, { mode: "legacy" })).client.listTools();
  expect(Object.fromEntries(tools.map((tool) => [tool.name, tool.annotations.readOnlyHint]))).toEqual(expected);
});

test("the trail from ENG-101 leads to a NULL total and the change that allowed it", async () => {
  const [tracker, orders, logs] = [await start("tracker"), await start("orders"), await start("logs")];
  const [, reportedAt, cart] = (await tracker.call("get_issue", { id: "ENG-101" })).match(/at (\S+):\n.*cart (\d+)/);

  const lines = await logs.call("search_logs", { query: `cart=${cart}`, until: reportedAt });
  expect(lines).toMatch(/removed sold-out.*\n.*500.*NOT NULL constraint failed: orders.total_cents/);
  const sql = `SELECT SUM(quantity * price_cents) AS total FROM cart_items WHERE cart_id = ${cart}`;
  expect(await orders.call("query", { sql })).toBe("| total |\n| --- |\n| NULL |\n\n1 row");

  const emptyCarts = await orders.call("query", {
    sql: `SELECT DISTINCT app_version, http_status FROM checkout_attempts
          WHERE cart_id NOT IN (SELECT cart_id FROM cart_items) ORDER BY 1`,
  });
  expect(emptyCarts).toContain("| 2.13.2 | 400 |\n| 2.14.0 | 500 |\n\n2 rows");
  const [change] = (await logs.call("search_logs", { query: "2.14.0", service: "deploy" })).match(/ENG-\d+/);
  expect(await tracker.call("get_issue", { id: change })).toContain("loadCart() is gone");
});

test("the trail from ENG-102 leads to a dropped index", async () => {
  const [orders, logs] = [await start("orders"), await start("logs")];
  const [, sql] = (await logs.call("search_logs", { query: "slow query" })).match(/sql="(.*)"/);
  expect(await orders.call("query", { sql: `EXPLAIN QUERY PLAN ${sql}` })).toContain("SCAN orders");
  expect(await logs.call("search_logs", { query: "migration" })).toContain("drops index orders_by_customer");
});

test("the trail from ENG-105 leads to one carrier in the North, and needs both archives", async () => {
  const [orders, logs] = [await start("orders"), await start("logs")];
  const regions = new Map(
    JSON.parse(await orders.call("get_february_orders", {})).map(({ id, region }) => [id, region]),
  );
  const parcels = [...(await logs.call("get_delivery_log", {})).matchAll(/order=(\d+) carrier=(\w+) hours=(\d+)/g)];
  expect([regions.size, parcels.length]).toEqual([50_000, 50_000]);
  const late = parcels.filter(([, , , hours]) => hours > 72);
  const groups = [...Map.groupBy(late, ([, id, carrier]) => `${regions.get(Number(id))} ${carrier}`)];
  const [worst, next] = groups.sort((a, b) => b[1].length - a[1].length);
  expect([worst[0], worst[1].length > 1.5 * next[1].length]).toEqual(["North kestrel", true]);
});

describe("tracker", () => {
  test("keeps a comment for the next process, where search finds it", async () => {
    const env = { SAMPLE_DATA: join(scratchFolder(), "not yet made") };
    await (await start("tracker", { env })).call("add_comment", { id: "eng-102", body: "Line one\nZebra" });
    const { call } = await start("tracker", { env });
    expect(await call("get_issue", { id: "ENG-102" })).toContain("Line one\nZebra");
    expect(await call("search_issues", { query: "zebra SLOW" })).toMatch(/^ENG-102: Slow query on orders table .*$/);
    expect(await call("search_issues", { query: "giraffe" })).toContain("No issue matches");
  });

  test("names the cause of each refusal", async () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, "ENG-102.jsonl"), "{");
    const { call, refusal } = await start("tracker", { env: { SAMPLE_DATA: folder } });
    expect(await refusal("add_comment", { id: "ENG-9", body: "Hi" })).toContain('no issue "ENG-9"');
    expect(await refusal("add_comment", { id: "ENG-101", body: " " })).toContain("body");
    expect(await refusal("get_issue", { id: "ENG-102" })).toContain("ENG-102.jsonl is damaged");
    const file = { id: "ENG-105", name: "late.csv", content: "id\n1\n" };
    expect(await refusal("attach_file", { ...file, name: "../late.csv" })).toContain("name");
    await call("attach_file", file);
    expect(await refusal("attach_file", { ...file, content: "" })).toContain("already has a file");
    const [, path] = (await call("get_issue", { id: "ENG-105" })).match(/Attached: (.*)/);
    expect(readFileSync(path, "utf8")).toBe(file.content);
    const homeless = await start("tracker");
    expect(await homeless.refusal("add_comment", { id: "ENG-101", body: "Hi" })).toContain("set SAMPLE_DATA");
  });
});

describe("orders", () => {
  test("offers its schema as a resource and through SQL", async () => {
    const { client, call } = await start("orders");
    expect((await client.listResources()).resources).toMatchObject([{ uri: "orders://schema", name: "Orders schema" }]);
    expect((await client.readResource({ uri: "orders://schema" })).contents[0].text).toContain("CREATE TABLE orders");
    expect(await call("query", { sql: "PRAGMA table_info(orders); -- columns" })).toContain("total_cents");
    expect(await call("query", { sql: "SELECT name FROM pragma_table_info('orders')" })).toContain("total_cents");
  });

  test("refuses anything but a read, and writes no file", async () => {
    const folder = scratchFolder();
    const { refusal } = await start("orders");
    for (const sql of [
      "DELETE FROM orders",
      "WITH one AS (SELECT 1) UPDATE orders SET total_cents = 0",
      "DROP TABLE orders",
      "PRAGMA query_only = OFF",
      `ATTACH '${join(folder, "other.db")}' AS other`,
      `VACUUM INTO '${join(folder, "copy.db")}'`,
    ]) {
      expect(await refusal("query", { sql }), sql).toContain("is read-only");
    }
    expect(readdirSync(folder)).toEqual([]);
  });

  test("explains a statement that it cannot run", async () => {
    const { refusal } = await start("orders");
    expect(await refusal("query", { sql: "SELECT 1; DELETE FROM orders" })).toContain("one statement");
    expect(await refusal("query", { sql: "-- nothing" })).toContain("no statement");
    expect(await refusal("query", { sql: "SELECT * FROM refunds" })).toContain("no such table: refunds");
  });

  test("bounds rows, memory and time, and goes on answering", async () => {
    const { call, refusal } = await start("orders");
    const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)";
    expect(await call("query", { sql: `${endless} SELECT i FROM n` })).toContain("| 200 |\n\nOnly the first 200 rows");
    expect(await refusal("query", { sql: "SELECT randomblob(500000000)" })).toContain("MiB of memory");
    expect(await refusal("query", { sql: `${endless} SELECT count(*) FROM n` })).toContain("was stopped after");
    expect(await call("query", { sql: "SELECT 9007199254740993 AS a, 'x|y' AS a" })).toContain(
      "| 9007199254740993 | x\\|y |",
    );
  });
});

describe("logs", () => {
  test("filters by level and time, and says when it left matches out", async () => {
    const { call } = await start("logs");
    const errors = await call("search_logs", { query: "", level: "error", limit: 2 });
    expect(errors).toMatch(/^The latest 2 of \d+ matching lines:(\n\S+ ERROR checkout .*){2}$/);
    const before = await call("search_logs", { query: "", level: "error", until: "2026-03-10T10:00:00+01:00" });
    expect(before).toContain("No line matches");
    const deploys = await call("search_logs", { query: "deployed", since: "2026-03-10T00:00:00Z" });
    expect(deploys).toMatch(/^\S+ INFO deploy deployed checkout 2.14.0.*$/);
  });

  test("lists its services, and refuses an unknown one", async () => {
    const { call, refusal } = await start("logs");
    expect(await call("list_services", {})).toContain("deploy: Releases of every service (2 info, 0 warn, 0 error)");
    expect(await refusal("search_logs", { query: "", service: "billing" })).toContain("checkout");
  });
});
