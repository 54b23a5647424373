export const PICTURE_SCHEME = "foyer-picture";

/** What a frame is for: it draws pictures out of sight, shows one that was drawn, or runs an `html` fence. */
export type PicturePage = "draw" | "show" | "preview";

export const PICTURE_LIMITS = {
  sourceCharacters: 200_000,
  nesting: 50,
  results: 8,
  resultBytes: 20_000_000,
  rows: 100_000,
  shapes: 20_000,
  seconds: 10,
};
