// What the window and its picture frames say to each other.

export type PictureKind = "vega-lite" | "mermaid" | "svg";

export const COLOUR_TOKENS = [
  "canvas",
  "sunken",
  "line",
  "line-strong",
  "text",
  "text-soft",
  "text-muted",
  "accent",
  "accent-wash",
] as const;

export interface Theme {
  isDark: boolean;
  font: string;
  colours: Record<(typeof COLOUR_TOKENS)[number], string>;
}

export interface Size {
  width: number;
  height: number;
}

export interface DrawRequest {
  kind: PictureKind;
  source: string;
  theme: Theme;
  /** What a chart fills, unless it names a size of its own. */
  room: Size;
  /** The results that a chart names, each as the JSON of its content. */
  results: [id: string, json: string][];
}

export interface Drawing extends Size {
  /** A whole file, with no script and no reference to anything outside it. */
  svg: string;
  background: string;
  /** What it shows, in words. Empty when it does not say. */
  name: string;
  /** Where a chart's numbers come from. */
  note?: string;
}

export type DrawReply = { drawing: Drawing } | { error: string };

/** A frame that shows a drawing takes no input itself, so it is told where the pointer is. */
export type ShowMessage = { drawing: Drawing; theme: Theme } | { pointer: { x: number; y: number } | null };
