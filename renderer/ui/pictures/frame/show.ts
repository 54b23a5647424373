import type { ShowMessage } from "../drawing.ts";
import { withoutEscapes } from "./chart-fields.ts";

const STYLE = `
  html, body { overflow: hidden; height: 100%; margin: 0 }
  body > svg { display: block; width: 100% !important; height: 100% !important }
  body > p {
    position: fixed; box-sizing: border-box; width: max-content; max-width: min(320px, 100%); margin: 0; padding: 4px 8px;
    border: 1px solid; border-radius: 7px; font-size: 12px; line-height: 1.45; white-space: pre-line;
    overflow-wrap: anywhere; pointer-events: none;
  }`;
/** Vega describes each mark for screen readers. */
const DESCRIBED_MARK = ".role-mark > [aria-label]";
const OFFSET = 12;

/** Shows a drawing, and the values of the mark under the pointer. */
export function showDrawings(): (message: ShowMessage) => void {
  document.head.append(Object.assign(document.createElement("style"), { textContent: STYLE }));
  const tip = Object.assign(document.createElement("p"), { hidden: true });

  return (message) => {
    if ("drawing" in message) {
      const { drawing, theme } = message;
      const { canvas, text, "line-strong": line } = theme.colours;
      const colorScheme = theme.isDark ? "dark" : "light";
      Object.assign(document.documentElement.style, { colorScheme, background: drawing.background });
      Object.assign(tip.style, { background: canvas, color: text, borderColor: line, fontFamily: theme.font });
      document.body.replaceChildren(new DOMParser().parseFromString(drawing.svg, "image/svg+xml").documentElement, tip);
      return;
    }
    const { pointer } = message;
    const label = pointer && document.elementFromPoint(pointer.x, pointer.y)?.closest(DESCRIBED_MARK)?.ariaLabel;
    tip.hidden = !label;
    if (!label) return;
    tip.textContent = withoutEscapes(label).replaceAll("; ", "\n");
    const beside = (at: number, length: number, room: number): string =>
      `${Math.max(0, at + OFFSET + length > room ? at - OFFSET - length : at + OFFSET)}px`;
    tip.style.left = beside(pointer.x, tip.offsetWidth, innerWidth);
    tip.style.top = beside(pointer.y, tip.offsetHeight, innerHeight);
  };
}
