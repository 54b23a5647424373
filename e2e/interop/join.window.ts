import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect, test, toolResults } from "../support/app.ts";
import { drawingIn, fence } from "../support/pictures.ts";
import { resultIdsIn, startScriptedModel } from "../support/scripted-model.ts";
import { filesystemEntry } from "../support/servers.ts";
import { startPostgres } from "./programs.ts";

const WINDOW = 16_000;
const ORDERS = 50_000;
const REGIONS = ["east", "north", "south", "west"];
/** Every row of the table and every line of the log has one of these. */
const MARKS = /buyer-\d+|req-\d+/g;

const regionOf = (order) => REGIONS[order % 4];
const hasFailed = (order) => order % (regionOf(order) === "north" ? 3 : 17) === 0;

/** Five lines for each order. The third says how its charge went. */
function writeLog(path) {
  const lines = Array.from({ length: 5 * ORDERS }, (_, index) => {
    const order = 1 + Math.floor(index / 5);
    const status = index % 5 === 2 && hasFailed(order) ? 502 : 200;
    return `${new Date(1_772_000_000_000 + index * 1_000).toISOString()} payments req-${index} POST /charge order=${order} status=${status}\n`;
  });
  writeFileSync(path, lines.join(""));
  return lines.join("").length;
}

const call = (name, values) => ({ name, arguments: values });
const barsOf = (id, field) => ({
  data: { name: id },
  mark: "bar",
  encoding: { x: { field: "region", type: "nominal" }, y: { field, type: "quantitative" } },
});

/** A model with a small window. Each of its steps is given the ids of the results that it has been told of. */
async function smallModel(afterwards, steps) {
  const model = await startScriptedModel((request, index) => steps[index]?.(resultIdsIn(request)));
  afterwards(model.close);
  model.settings.providers.scripted.contextWindow = WINDOW;
  return model;
}

function toCsv(query, tables) {
  return `const rows = await sql(${JSON.stringify(query)}, ${JSON.stringify(tables)});
const content = [Object.keys(rows[0]), ...rows.map(Object.values)].map((row) => row.join(",") + "\\n").join("");`;
}

test("50,000 rows of PostgreSQL are joined with a 20 MB log, drawn and written as CSV, on a 16k window", async ({
  foyer,
  afterwards,
}) => {
  const { port, psql } = await startPostgres(afterwards, foyer.scratch);
  psql(`CREATE ROLE reader LOGIN PASSWORD 'reader-password';
    CREATE TABLE orders AS SELECT id, 'buyer-' || id AS buyer, (ARRAY['${REGIONS.join("','")}'])[id % 4 + 1] AS region,
      (id / 100.0)::numeric(10, 2) AS total, timestamptz '2026-02-01Z' + id * interval '1 minute' AS placed_at
    FROM generate_series(1, ${ORDERS}) AS id;
    GRANT SELECT ON orders TO reader;`);
  const [logs, reports] = [foyer.file("logs"), foyer.file("reports")];
  for (const folder of [logs, reports]) mkdirSync(folder);
  const [log, csv] = [join(logs, "payments.log"), join(reports, "failed.csv")];
  expect(writeLog(log)).toBeGreaterThan(20_000_000);
  // The window runs without this machine's certificates, and with a home that has no package manager's settings.
  const env = {
    HOME: homedir(),
    NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS ?? "",
    DSN: `postgres://reader:reader-password@127.0.0.1:${port}/postgres`,
  };
  const shop = { command: "npx -y @bytebase/dbhub@2.1.0", env, startTimeoutSeconds: 400 };
  const servers = { shop, logs: filesystemEntry(logs), files: filesystemEntry(reports) };

  const failures = `FROM orders JOIN log ON id = TRY_CAST(regexp_extract(line, 'order=(\\d+)', 1) AS BIGINT) WHERE line LIKE '%status=502'`;
  const byRegion = `SELECT region, count(*) AS failed, sum(total) AS lost ${failures} GROUP BY region ORDER BY region`;
  const model = await smallModel(afterwards, [
    () => ({
      calls: [
        call("call_tool", call("shop__execute_sql", { sql: "SELECT * FROM orders" })),
        call("call_tool", call("logs__read_text_file", { path: log })),
      ],
    }),
    ([orders, log]) => ({ calls: [call("query_results", { sql: byRegion, tables: { orders, log } })] }),
    ([orders, log]) => {
      const code = `${toCsv(`SELECT id, buyer, region, n AS line ${failures} ORDER BY id`, { orders, log })}
await call("files__write_file", { path: ${JSON.stringify(csv)}, content });
return rows.length;`;
      return { calls: [call("run_script", { code })] };
    },
    ([, , counts]) => ({
      text: `Charges fail most in [the north](result:${counts}#R2).\n\n${fence("vega-lite", barsOf(counts, "failed"))}The orders are in failed.csv.`,
    }),
  ]);
  await foyer.launch({ servers, settings: model.settings });
  await expect(foyer.button("Servers 3 ready")).toBeVisible({ timeout: 400_000 });
  await foyer.send("Where do charges fail? Chart it, and write the orders to failed.csv");
  const prompts = await foyer.answerAll("The orders are in failed.csv.", () =>
    foyer.button("Allow once").first().click(),
  );
  expect(prompts).toEqual(["shop execute_sql", "logs read_text_file", "files write_file"]);

  const failed = Array.from({ length: ORDERS }, (_, index) => index + 1).filter(hasFailed);
  const [orders, lines, counts, written] = toolResults(model);
  await test.step("the model was told the columns, and the answers are exact", () => {
    expect(orders).toMatch(
      /^\[Shortened.*50000 rows.*"id" BIGINT, "buyer" VARCHAR, "region" VARCHAR, "total" DECIMAL\(\d+,2\), "placed_at" TIMESTAMPTZ/,
    );
    expect(lines).toMatch(/^\[Shortened.*250000 lines.*"line" VARCHAR.*query_results/);
    expect(JSON.parse(counts)).toEqual(
      REGIONS.map((region) => {
        const own = failed.filter((order) => regionOf(order) === region);
        return { region, failed: own.length, lost: own.reduce((sum, order) => sum + order) / 100 };
      }),
    );
    expect(written).toContain(String(failed.length));
    const rows = failed.map((order) => `${order},buyer-${order},${regionOf(order)},${5 * order - 2}\n`);
    expect(readFileSync(csv, "utf8")).toBe(`id,buyer,region,line\n${rows.join("")}`);
  });

  await test.step("no request holds a row beyond the two previews", () => {
    expect(Math.max(orders.length, lines.length)).toBeLessThan(4_200);
    const previewed = new Set((orders + lines).match(MARKS));
    expect(previewed.size).toBeGreaterThan(20);
    expect(new Set(JSON.stringify(model.requests).match(MARKS))).toEqual(previewed);
    expect(Math.max(...model.requests.map((request) => JSON.stringify(request).length / 3))).toBeLessThan(WINDOW / 2);
  });

  await test.step("the chart has the query's numbers, and the citation opens its row", async () => {
    const drawing = await drawingIn(foyer.log.getByRole("figure").last());
    for (const { region, failed } of JSON.parse(counts))
      await expect(drawing.getByLabel(`region: ${region}; failed: ${failed}`)).toBeVisible();
    await foyer.log.getByRole("link", { name: "the north" }).click();
    await expect(foyer.page.getByRole("dialog").locator('[aria-current="true"]')).toContainText("north");
  });
});

test("the sample workspace's question about late parcels can be answered", async ({ foyer, afterwards }) => {
  const delivered = `FROM orders JOIN (
    SELECT regexp_extract(line, 'order=(\\d+)', 1)::BIGINT AS id, regexp_extract(line, 'hours=(\\d+)', 1)::INT AS hours
    FROM log WHERE line LIKE '%delivered%'
  ) USING (id)`;
  const sql = `SELECT region, round(100 * avg((hours > 72)::INT))::INT AS late ${delivered} GROUP BY region ORDER BY late DESC`;
  const model = await smallModel(afterwards, [
    () => ({ calls: [call("tracker__get_issue", { id: "ENG-105" })] }),
    () => ({ calls: [call("orders__get_february_orders", {}), call("logs__get_delivery_log", {})] }),
    ([, orders, log]) => ({ calls: [call("query_results", { sql, tables: { orders, log } })] }),
    ([, orders, log]) => {
      const code = `${toCsv(`SELECT id, customer_id, hours ${delivered} WHERE hours > 72 AND region = 'North' ORDER BY id`, { orders, log })}
return (await call("tracker__attach_file", { id: "ENG-105", name: "late.csv", content })).text;`;
      return { calls: [call("run_script", { code })] };
    },
    ([, , , shares]) => ({
      text: `[The North](result:${shares}#R1) is worst.\n\n${fence("vega-lite", barsOf(shares, "late"))}Its late orders are attached.`,
    }),
  ]);
  await foyer.launch({ settings: model.settings });
  await foyer.button(/^Try the sample workspace/).click();
  await foyer.serversReady(3);
  await foyer.button(/^Chart the late parcels/).click();
  await foyer.composer.press("Enter");
  const prompts = await foyer.answerAll("Its late orders are attached.", (card) =>
    card === "tracker get_issue" ? foyer.decideOnce() : foyer.button("Allow once").click(),
  );
  expect(prompts).toEqual(["tracker get_issue", "tracker attach_file"]);
  const [worst, ...others] = JSON.parse(toolResults(model)[3]);
  expect([worst.region, others.length]).toEqual(["North", 5]);
  const drawing = await drawingIn(foyer.log.getByRole("figure").last());
  await expect(drawing.getByLabel(`region: North; late: ${worst.late}`)).toBeVisible();
  const attached = readFileSync(join(foyer.home, "samples/ENG-105/late.csv"), "utf8");
  expect(attached).toMatch(/^id,customer_id,hours\n(\d+,\d+,\d+\n){1000,}$/);
});
