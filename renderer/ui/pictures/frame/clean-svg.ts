import DOMPurify from "dompurify";
import { formatCount } from "../../../../shared/format.ts";
import { PICTURE_LIMITS } from "../../../../shared/pictures.ts";
import type { Drawing, Size } from "../drawing.ts";

const WITHIN_THE_FILE = /^\s*(#|data:image\/(png|jpeg|gif|webp)[;,])/i;
const CSS_ADDRESS = /@import(?:\s*url\([^)]*\))?[^;]*;?|url\((?!\s*["']?\s*(?:#|data:))[^)]*\)?/gi;
/** An escape can spell `url`, and these functions take an address as plain text. */
const CSS_IN_DISGUISE = /\\|image-set\(|src\(/i;
const IS_TEXT = /^(aria-|data-)/;

function tooManyShapes(): Error {
  return new Error(
    `It has more than ${formatCount(PICTURE_LIMITS.shapes)} shapes, which is the most that Foyer draws.`,
  );
}

function localCss(css: string): string {
  return CSS_IN_DISGUISE.test(css) ? "" : css.replace(CSS_ADDRESS, (found) => (found.startsWith("@") ? " " : "none"));
}

/** A frame could not follow them, but a saved file is opened in a browser. */
function removeAddresses(element: Element): void {
  if (element.localName === "style") element.textContent = localCss(element.textContent);
  for (const attribute of [...element.attributes]) {
    const { localName, value } = attribute;
    if (localName === "href") {
      if (!WITHIN_THE_FILE.test(value)) element.removeAttributeNode(attribute);
    } else if (!IS_TEXT.test(localName) && value.includes("(")) attribute.value = localCss(value);
  }
}

/** Counts what each `use` repeats, since ten short lines of them can ask for a billion shapes. */
function checkShapes(root: SVGSVGElement): void {
  const byId = new Map([...root.querySelectorAll("[id]")].reverse().map((element) => [`#${element.id}`, element]));
  const waiting: Element[] = [root];
  for (const element of waiting) {
    for (const child of element.children) waiting.push(child);
    const used = element instanceof SVGUseElement && byId.get(element.href.baseVal.trim());
    if (used) waiting.push(used);
    if (waiting.length > PICTURE_LIMITS.shapes) throw tooManyShapes();
  }
}

/** Laying it out here also means that one that takes for ever does so where it can be ended. */
function measure(root: SVGSVGElement): Size {
  document.body.append(root);
  const drawn = root.getBBox();
  const [width = 0, height = 0] = (["width", "height"] as const).map((side) =>
    /^[\d.]+[a-z]*$/.test(root.getAttribute(side) ?? "") ? root[side].baseVal.value : 0,
  );
  root.remove();
  if (!root.viewBox.baseVal.width || !root.viewBox.baseVal.height) {
    const [left, top] = [Math.min(drawn.x, 0), Math.min(drawn.y, 0)];
    // As much room after the shapes as there is before them.
    const [right, bottom] = [2 * (drawn.x - left) + drawn.width, 2 * (drawn.y - top) + drawn.height];
    root.setAttribute("viewBox", `${left} ${top} ${width || right} ${height || bottom}`);
  }
  const box = root.viewBox.baseVal;
  if (!(box.width > 0 && box.height > 0)) throw new Error("It has nothing to draw.");
  const scale = width / box.width || height / box.height || 1;
  return { width: box.width * scale, height: box.height * scale };
}

/** Makes a file that is safe to open anywhere. `defaults` are attributes that it gets unless it has them. */
export function cleanSvg(markup: string, background: string, defaults: Record<string, string> = {}): Drawing {
  if ((markup.match(/<\w/g)?.length ?? 0) > PICTURE_LIMITS.shapes) throw tooManyShapes();
  const fragment = DOMPurify.sanitize(markup, {
    USE_PROFILES: { svg: true, svgFilters: true },
    ADD_TAGS: ["use"],
    ADD_ATTR: ["role", "dominant-baseline", "pointer-events"],
    RETURN_DOM_FRAGMENT: true,
  });
  const root = fragment?.querySelector("svg");
  if (!root) throw new Error("It has no <svg> element.");
  for (const element of [root, ...root.querySelectorAll("*")]) removeAddresses(element);
  checkShapes(root);
  for (const [name, value] of Object.entries(defaults)) if (!root.hasAttribute(name)) root.setAttribute(name, value);
  const size = measure(root);
  for (const [side, length] of Object.entries(size)) root.setAttribute(side, String(length));
  root.style.removeProperty("max-width");
  root.style.backgroundColor ||= background;
  const name = root.querySelector(":scope > title")?.textContent ?? root.getAttribute("aria-label") ?? "";
  return { ...size, svg: new XMLSerializer().serializeToString(root), background, name };
}
