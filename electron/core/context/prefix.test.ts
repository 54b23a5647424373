import { expect, test } from "vitest";
import { offeredOwnTools, searchesTools } from "../calls/own-tools/own-tools.ts";
import { buildPrefix } from "./prefix.ts";

const tool = (name: string, inputSchema = {}) => ({
  server: "box",
  definition: { name, description: "", inputSchema },
});
const build = (tools, more = {}) =>
  buildPrefix({
    tools,
    ownTools: offeredOwnTools({ compute: false }),
    window: 16_000,
    ...more,
    type: "anthropic",
    hasStoredContent: false,
    surroundings: "Today is 2030-01-01.",
  });

test("a tool that cannot be adapted is withheld by name, and the others keep their own schemas", () => {
  const { prefix, notices } = build([tool("odd", { type: "string" }), tool("plain")]);
  expect(prefix.tools.map(({ name }) => name)).toEqual(["box__plain", "read_result"]);
  expect(prefix.tools[0].definition.inputSchema).toEqual({});
  expect(notices).toEqual(['The tool "odd" of "box" was withheld, because its schema does not describe an object.']);
});

test("at most 128 tools are offered when all are asked for", () => {
  const { prefix, notices } = build(
    Array.from({ length: 130 }, (_, index) => tool(`t${index}`)),
    { mode: "all" },
  );
  expect(prefix.tools).toHaveLength(128);
  expect(notices).toEqual([expect.stringContaining('3 tools of "box" were withheld')]);
});

test("definitions are sent up to 3,000 tokens or 5% of the window, and fewer than 128 of them", () => {
  const searches = (count, bytes, more = {}) => {
    const tools = Array.from({ length: count }, (_, index) => tool(`t${index}`, { description: "x".repeat(bytes) }));
    return searchesTools(build(tools, more).prefix);
  };
  expect([searches(1, 11_000), searches(1, 13_000)]).toEqual([false, true]);
  expect([searches(1, 39_000, { window: 200_000 }), searches(1, 41_000, { window: 200_000 })]).toEqual([false, true]);
  expect([searches(127, 0), searches(128, 0), searches(1, 0, { mode: "search" })]).toEqual([false, true, true]);
});

test("long instructions share a tenth of the window, and short ones stay whole", () => {
  const guides = [
    { server: "a", instructions: "Long. ".repeat(2_000) },
    { server: "b", instructions: "Be brief." },
  ];
  const { prefix, notices } = build([], { guides });
  expect(prefix.system).toMatch(/> Long\..*> Be brief\.$/s);
  expect(prefix.system.length).toBeLessThan(build([]).prefix.system.length + 4_810);
  expect(notices).toEqual([expect.stringContaining('instructions of "a" were shortened')]);
});
