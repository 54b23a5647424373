import * as fc from "fast-check";
import { expect, test } from "vitest";
import { toolNames } from "./tool-names.ts";

const word = fc.oneof(
  fc.string({
    unit: fc.constantFrom("a", "_", "__", "-", ".", " ", "1", "名", "x".repeat(30)),
    minLength: 1,
    maxLength: 4,
  }),
  fc.string({ unit: "binary", minLength: 1, maxLength: 80 }),
);
const pairs = fc.uniqueArray(fc.record({ server: word, tool: word }), {
  maxLength: 40,
  size: "max",
  selector: JSON.stringify,
});

test("names are legal and distinct, whatever the order of connection", async () => {
  const property = fc.property(pairs, (tools) => {
    const names = toolNames(tools);
    for (const name of names) expect(name).toMatch(/^[a-zA-Z_][a-zA-Z0-9_-]{0,62}$/);
    expect(new Set([...names, "read_result"]).size).toBe(tools.length + 1);
    expect(toolNames(tools.toReversed()).toReversed()).toEqual(names);
  });
  await fc.assert(property, { seed: 20_260_101, numRuns: 500 });
});

test("a legal name is kept, even against another that would be changed into it", () => {
  const [kept, changed] = toolNames([
    { server: "files", tool: "read_file" },
    { server: "files", tool: "read.file" },
  ]);
  expect(kept).toBe("files__read_file");
  expect(changed).toMatch(/^files__read_file_\w{8}$/);
});

test("a tool cannot take another's place by copying its hashed name", () => {
  const long = { server: "files", tool: "x".repeat(70) };
  const [hashed] = toolNames([long]);
  expect(new Set(toolNames([long, { server: "files", tool: hashed.replace("files__", "") }])).size).toBe(2);
});
