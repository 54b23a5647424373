import { expect, test } from "vitest";
import { isRequired, searchChoices } from "./choices.ts";

test("a variable is required unless its expression can be left out", () => {
  const template = "repo://{owner,name:3}/{+path*}{?ref,depth}{#line}";
  const variables = ["owner", "name", "path", "ref", "depth", "line"];
  expect(variables.filter((name) => isRequired(template, name))).toEqual(["owner", "name", "path"]);
});

test("resources and templates are found by server, address and description too", () => {
  const guide = { server: "docs", uri: "file://guide", name: "Guide", description: "Explains orders" };
  const byDay = { server: "diary", uriTemplate: "note://{day}", name: "Entry", variables: ["day"] };
  const search = searchChoices([guide, byDay]);
  expect(["docs", "orders", "note://", "diary"].map(search)).toEqual([[guide], [guide], [byDay], [byDay]]);
});
