import type { Rectangle } from "electron";

export const SMALLEST = { width: 480, height: 400 };
const USUAL = { width: 1120, height: 780 };

function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}

function overlap(a: Rectangle, b: Rectangle): number {
  const width = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const height = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return Math.max(0, width) * Math.max(0, height);
}

/** Wholly on the display that holds most of the saved place, or else in the middle of the primary one. */
export function placeWindow(saved: Rectangle | null, primary: Rectangle, displays: Rectangle[]): Rectangle {
  const [holder] = saved
    ? displays.filter((it) => overlap(it, saved) > 0).sort((a, b) => overlap(b, saved) - overlap(a, saved))
    : [];
  const area = holder ?? primary;
  const width = clamp((saved ?? USUAL).width, SMALLEST.width, area.width);
  const height = clamp((saved ?? USUAL).height, SMALLEST.height, area.height);
  const middle = {
    x: area.x + Math.round((area.width - width) / 2),
    y: area.y + Math.round((area.height - height) / 2),
  };
  const { x, y } = saved && holder ? saved : middle;
  return {
    x: clamp(x, area.x, area.x + area.width - width),
    y: clamp(y, area.y, area.y + area.height - height),
    width,
    height,
  };
}
