import { expect, test } from "vitest";
import { buildPrefix } from "./prefix.ts";

const tool = (name: string, inputSchema = {}) => ({
  server: "box",
  definition: { name, description: "", inputSchema },
});
const build = (tools) => buildPrefix({ tools, type: "anthropic", hasStoredContent: false, today: "2030-01-01" });

test("a tool that cannot be adapted is withheld by name, and the others keep their own schemas", () => {
  const { prefix, notices } = build([tool("odd", { type: "string" }), tool("plain")]);
  expect(prefix.tools.map(({ name }) => name)).toEqual(["box__plain", "read_result"]);
  expect(prefix.tools[0].definition.inputSchema).toEqual({});
  expect(notices).toEqual(['The tool "odd" of "box" was withheld, because its schema does not describe an object.']);
});

test("at most 128 tools are offered", () => {
  const { prefix, notices } = build(Array.from({ length: 130 }, (_, index) => tool(`t${index}`)));
  expect(prefix.tools).toHaveLength(128);
  expect(notices).toEqual([expect.stringContaining('3 tools of "box" were withheld')]);
});
