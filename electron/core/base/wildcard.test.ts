import * as fc from "fast-check";
import { expect, test } from "vitest";
import { matchesWildcard } from "./wildcard.ts";

test("a wildcard matches what the same regular expression would", async () => {
  await fc.assert(
    fc.property(fc.stringMatching(/^[ab.*]{0,6}$/), fc.stringMatching(/^[ab.]{0,6}$/), (pattern, text) => {
      const expression = new RegExp(`^${pattern.replaceAll(".", "\\.").replaceAll("*", ".*")}$`);
      expect(matchesWildcard(pattern, text)).toBe(expression.test(text));
    }),
    { seed: 5, numRuns: 2_000 },
  );
});
