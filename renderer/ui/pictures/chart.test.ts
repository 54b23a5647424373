import { expect, test } from "vitest";
import { readChart } from "./chart-spec.ts";
import { rowsFor } from "./frame/chart-rows.ts";

const RESULTS = {
  sales: "region,day,total,zip,sum(o.tax)\nNorth,2026-03-01,12.50,01234,1\nSouth,2026-03-02,n/a,99999,2",
  owners: '[{"name":"North","owner":{"login":"ada"},"id":1834567890123456789}]',
  long: `n,m\n${"1,2\n".repeat(100_001)}`,
};
const sales = { name: "sales" };
const y = (field, type = "quantitative") => ({ mark: "bar", encoding: { y: { field, type } } });

function prepare(chart) {
  const { spec, ids } = readChart(JSON.stringify(chart));
  const contents = ids.map((id) => [id, { blocks: [{ type: "text", text: RESULTS[id] }] }]);
  return { spec, rows: Object.fromEntries(rowsFor(spec, contents)) };
}

const column = (chart, name) => Object.values(prepare(chart).rows)[0].map((row) => row[name]);

test("results are found in layers, concatenations and lookups, and the chart's own rows are not taken for any", () => {
  const lookup = { lookup: "region", from: { data: { name: "b" }, key: "name" } };
  const own = [{ data: { name: "mine" } }, { data: { name: "typed", values: [{ url: "x", data: { name: "c" } }] } }];
  const chart = {
    datasets: { mine: [] },
    vconcat: [{ layer: [{ data: { name: "a" }, transform: [lookup] }] }, ...own],
  };
  expect(readChart(JSON.stringify(chart))).toMatchObject({ ids: ["a", "b"], hasOwnRows: true });
});

test.each([
  ["{", "This is not JSON."],
  ["[]", "is a JSON object"],
  ['{"data":"sales","mark":"bar"}', "has no data"],
  ['{"layer":[{"mark":{"type":"pie"}}]}', 'no mark "pie"'],
  ['{"layer":[{"data":{"url":"sales.csv"}}]}', 'cannot load a "url"'],
  ['{"mark":"image","encoding":{"url":{"field":"a"}}}', 'cannot load a "url"'],
  ['{"data":{"sequence":{"start":0,"stop":1,"step":1e-9}}}', "limit of 100,000 rows"],
  [`${'{"spec":'.repeat(60)}1${"}".repeat(60)}`, "more than 50 levels"],
  [JSON.stringify({ layer: [..."abcdefghi"].map((name) => ({ data: { name } })) }), "at most 8 results"],
])("%s is refused", (source, reason) => {
  expect(() => readChart(source)).toThrow(reason);
});

test.each([
  [y("totl"), 'There is no field "totl" in the result "sales". It has "region", "day", "total", "zip", "sum(o.tax)".'],
  [{ encoding: y("totl").encoding, layer: [{ mark: "line" }] }, '"totl"'],
  [{ hconcat: [y("total"), { data: { name: "owners" }, ...y("total") }] }, 'no field "total" in the result "owners"'],
  [{ facet: { row: { field: "area" } }, spec: y("total") }, '"area"'],
  [{ repeat: ["total", "cost"], spec: y({ repeat: "repeat" }) }, '"cost"'],
  [{ transform: [{ filter: "datum.cost > 1" }], ...y("total") }, '"cost"'],
  [{ transform: [{ lookup: "region", from: { data: { name: "owners" }, key: "region" } }] }, 'result "owners"'],
  [{ transform: [{ aggregate: [{ op: "sum", field: "total", as: "all" }] }], ...y("total") }, 'leaves. It has "all".'],
  [y("region"), 'holds no numbers. Its first value is "North".'],
  [{ data: { name: "long" }, ...y("n") }, "has 100,001 rows, and a chart draws at most 100,000"],
])("what a result cannot give is an error that names it: %j", (chart, reason) => {
  expect(() => prepare({ data: sales, ...chart })).toThrow(reason);
});

test.each([
  [[{ calculate: "datum['total'] * 2", as: "double" }], "double"],
  [[{ fold: ["total", "zip"] }], "value"],
  [[{ bin: true, field: "total", as: "range" }], "range_end"],
  [[{ window: [{ op: "rank", as: "rank" }], sort: [{ field: "total" }] }], "rank"],
  [[{ pivot: "region", value: "total" }], "North"],
  [[{ lookup: "region", from: { data: { name: "owners" }, key: "name", fields: ["owner"] } }], "owner.login"],
])("a field that a transform makes is known: %j", (transform, field) => {
  expect(() => prepare({ data: sales, transform, ...y(field) })).not.toThrow();
});

test("text becomes numbers where it is measured, and keeps its digits where it is a label", () => {
  expect(column({ data: sales, ...y("total") }, "total")).toEqual([12.5, null]);
  expect(column({ data: sales, ...y("zip", "nominal") }, "zip")).toEqual(["01234", "99999"]);
  expect(column({ data: { name: "owners" }, ...y("id", "nominal") }, "id")).toEqual(["1834567890123456789"]);
});

test("a date without a time stays on its day in every time zone", () => {
  expect(column({ data: sales, ...y("day", "temporal") }, "day")[0]).toBe("2026-03-01T00:00:00");
  const utc = { data: sales, encoding: { x: { field: "day", timeUnit: "utcdate" } } };
  expect(column(utc, "day")[0]).toBe("2026-03-01T00:00:00Z");
});

test("a column whose name holds a dot is not taken for a path", () => {
  expect(prepare({ data: sales, ...y("sum(o.tax)") }).spec.encoding.y.field).toBe("sum(o\\.tax)");
});
