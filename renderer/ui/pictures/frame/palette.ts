import type { Theme } from "../drawing.ts";

const LIGHT = "#5b5fe0 #e08a2e #1f9e89 #d6517d #3d9bd9 #8a9a2b #9a5fd0 #c9563c #6b7689 #b8941f".split(" ");
const DARK = "#8589f5 #f0a653 #45c4ad #f07ba2 #66b8ee #b1c255 #bb8cea #ec8168 #97a1b4 #dfc055".split(" ");

/** Colours that tell series apart. The first is Foyer's accent. */
export function seriesColours({ isDark }: Theme): string[] {
  return isDark ? DARK : LIGHT;
}
