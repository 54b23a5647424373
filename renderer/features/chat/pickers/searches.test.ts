import { expect, test } from "vitest";
import { searchResources, withFiles } from "./searches.ts";

test("resources and templates are found by server, address and description too", () => {
  const guide = { server: "docs", uri: "file://guide", name: "Guide", description: "Explains orders" };
  const byDay = { server: "diary", uriTemplate: "note://{day}", name: "Entry", variables: ["day"] };
  const search = searchResources([guide, byDay]);
  expect(["docs", "orders", "note://", "diary"].map(search)).toEqual([[guide], [guide], [byDay], [byDay]]);
});

test("files and resources are ranked together, and none is lost", () => {
  const resources = Array.from({ length: 9 }, (_, n) => ({ server: "db", uri: `db://${n}`, name: `create art ${n}` }));
  const files = ["src/cart.ts", "a/b.ts"].map((path) => ({ project: "shop", path }));
  const found = withFiles(resources, files, "cart");
  expect(found[0]).toBe(files[0]);
  expect(new Set(found)).toEqual(new Set([...files, ...resources]));
  expect(withFiles(resources, files, "create")[0]).toBe(resources[0]);
});
