import "katex/dist/katex.min.css";
import { render } from "katex";

/** KaTeX builds elements, not HTML. Without `trust` it makes no link, image or attribute of the formula's choosing. */
export function typeset(tex: string, element: HTMLElement, displayMode: boolean): void {
  render(tex, element, { displayMode, trust: false, strict: "ignore", maxSize: 20, maxExpand: 200 });
}
