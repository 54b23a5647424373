import * as fc from "fast-check";
import { expect, test } from "vitest";
import { descendantGroups } from "./process-tree.ts";

const listing = `    1     0     1
    2     0     0
   40     1    40
   50    40    40
  100    50   100
  101   100   100
  102   101   102
  103     1   100
  104   103   104
  105   100    40
  200    50   200
`;

test("a server's groups are its own and those that its descendants lead, never Foyer's or a sibling's", () => {
  expect(descendantGroups(listing, 100)).toEqual([100, 102, 104]);
  expect(descendantGroups(listing, 200)).toEqual([200]);
});

test("lines that are not three numbers name no process", async () => {
  const noise = fc.array(fc.constantFrom("", " ", "PID PPID PGID", "0", "1 0", "ps: warning", "0 100 100"));
  const withNoise = (lines: string[]) => descendantGroups(`${lines.join("\n")}\n${listing}\n`, 100);
  await fc.assert(
    fc.property(noise, (lines) => void expect(withNoise(lines)).toEqual([100, 102, 104])),
    { seed: 1 },
  );
  expect(descendantGroups("", 100)).toEqual([100]);
});
