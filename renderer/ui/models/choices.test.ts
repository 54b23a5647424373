import { expect, test } from "vitest";
import { choicesFor } from "./choices.ts";

const sources = {
  providers: ["openai", "gateway", "builtin"],
  listed: new Map([["openai", [{ id: "small" }, { id: "large", name: "The Big One" }]]]),
  known: ["openai/large", "builtin//models/own.gguf", "removed/small"],
};
const modelsFor = (search) => choicesFor(search, sources).map(({ model }) => model);

test("models in use come first and once, unless their provider is gone", () => {
  expect(choicesFor("", sources).map(({ label }) => label)).toEqual(["The Big One", "own.gguf", "small"]);
});

test("every word must match a name or an id", () => {
  expect(modelsFor("BIG openai")).toEqual(["openai/large"]);
});

test("a typed id is offered at each provider that does not list it", () => {
  expect(modelsFor("small")).toEqual(["openai/small", "gateway/small", "builtin/small"]);
  expect(modelsFor("openai/new")).toEqual(["openai/new", "gateway/openai/new", "builtin/openai/new"]);
});
