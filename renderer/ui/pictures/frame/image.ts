import type { Drawing, DrawRequest } from "../drawing.ts";
import { cleanSvg } from "./clean-svg.ts";

const XLINK = "http://www.w3.org/1999/xlink";
const FOLLOWS_THEME = /currentcolor|prefers-color-scheme|light-dark\(/i;
const NAMES_COLOUR = /\b(fill|stroke|color)\s*[=:]\s*["']?(?!none)[#\w]/i;

/** A browser draws a broken file as far as it gets. What it would skip is better said. */
function wellFormed(source: string): string {
  // A page does not ask for this prefix to be declared, and so models often leave it out.
  const declared = source.includes("xmlns:xlink") ? source : source.replace("<svg", `<svg xmlns:xlink="${XLINK}"`);
  const file = new DOMParser().parseFromString(declared.trimStart(), "image/svg+xml");
  const error = file.querySelector("parsererror");
  if (error) {
    const reason = (error.querySelector("div") ?? error).textContent.replace(/ at column \d+/, "").trim();
    throw new Error(`This is not well-formed XML: ${reason}`);
  }
  // It is cleaned as HTML, in which a `<div/>` would swallow all that follows.
  for (const element of file.querySelectorAll("foreignObject")) element.remove();
  return file.documentElement.outerHTML;
}

export function drawImage({ source, theme: { colours, font, isDark } }: DrawRequest): Drawing {
  // Fixed colours were chosen for white, and dark text would vanish on the dark theme.
  const needsPaper = isDark && NAMES_COLOUR.test(source) && !FOLLOWS_THEME.test(source);
  const [background, color] = needsPaper ? ["#f4f4f6", "#1c1c22"] : [colours.canvas, colours.text];
  return cleanSvg(wellFormed(source), background, { color, fill: "currentColor", "font-family": font });
}
