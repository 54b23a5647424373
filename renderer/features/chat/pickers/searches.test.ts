import { expect, test } from "vitest";
import { searchResources } from "./searches.ts";

test("resources and templates are found by server, address and description too", () => {
  const guide = { server: "docs", uri: "file://guide", name: "Guide", description: "Explains orders" };
  const byDay = { server: "diary", uriTemplate: "note://{day}", name: "Entry", variables: ["day"] };
  const search = searchResources([guide, byDay]);
  expect(["docs", "orders", "note://", "diary"].map(search)).toEqual([[guide], [guide], [byDay], [byDay]]);
});
