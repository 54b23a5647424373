import { expect, test } from "vitest";
import { mentionAt, searchResources } from "./resource-search.ts";

test("a mention is an @word that ends at the caret", () => {
  expect(mentionAt("see @ord now", 8)).toEqual({ start: 4, end: 8, query: "ord" });
  expect(mentionAt("@", 1)).toEqual({ start: 0, end: 1, query: "" });
  expect(mentionAt("see @ord now", 12)).toBeNull();
  expect(mentionAt("name@host", 9)).toBeNull();
});

test("search wants every word, and puts matches by name first", () => {
  const resources = [
    { server: "docs", uri: "docs://guide", name: "Guide", description: "Explains the orders schema" },
    { server: "orders", uri: "orders://schema", name: "Orders schema" },
    { server: "orders", uri: "orders://stats", name: "Statistics" },
  ];
  expect(searchResources(resources, "SCHEMA ord").map(({ name }) => name)).toEqual(["Orders schema", "Guide"]);
  expect(searchResources(resources, "")).toEqual(resources);
});
