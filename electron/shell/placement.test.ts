import * as fc from "fast-check";
import { expect, test } from "vitest";
import { placeWindow } from "./placement.ts";

const LAPTOP = { x: 0, y: 25, width: 1440, height: 875 };
const LEFT = { x: -1920, y: 0, width: 1920, height: 1080 };

test("a window returns to its display, or to the middle of the primary one once that has gone", () => {
  const saved = { x: -1800, y: 40, width: 1600, height: 675 };
  expect(placeWindow(saved, LAPTOP, [LAPTOP, LEFT])).toEqual(saved);
  expect(placeWindow(saved, LAPTOP, [LAPTOP])).toEqual({ x: 0, y: 125, width: 1440, height: 675 });
});

test("whatever was saved, the window is wholly on a display, and then stays there", async () => {
  const number = fc.integer({ min: -4_000, max: 4_000 });
  const saved = fc.option(fc.record({ x: number, y: number, width: number, height: number }));
  await fc.assert(
    fc.property(saved, (bounds) => {
      const placed = placeWindow(bounds, LAPTOP, [LAPTOP, LEFT]);
      const { x, y, width, height } = placed;
      const holds = (it) => x >= it.x && y >= it.y && x + width <= it.x + it.width && y + height <= it.y + it.height;
      expect([LAPTOP, LEFT].some(holds) && width >= 480 && height >= 400).toBe(true);
      expect(placeWindow(placed, LAPTOP, [LAPTOP, LEFT])).toEqual(placed);
    }),
    { numRuns: 1_000, seed: 1 },
  );
});
