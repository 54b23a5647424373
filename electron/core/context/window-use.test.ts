import { expect, test } from "vitest";
import { calibration } from "./window-use.ts";

test.each([
  [1_200, { ratio: 1.2, overhead: 0 }],
  [9_000, { ratio: 1.5, overhead: 7_500 }],
  [10, { ratio: 1, overhead: 0 }],
])("a count of %i for an estimate of 1,000 gives %j", (input, expected) => {
  const messages = [{ role: "assistant", prefixId: "A", parts: [], usage: { input, estimate: 1_000 } }];
  expect(calibration({ messages }, { prefixId: "A" })).toEqual(expected);
  expect(calibration({ messages }, { prefixId: "B" })).toEqual({ ratio: 1, overhead: 0 });
});
