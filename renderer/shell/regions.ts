import { COMPOSER_ID } from "../ui/focus.ts";

export const WAITING = ".dock .approval";

function visible(selector: string): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>(selector)].filter((element) => element.checkVisibility());
}

/** It is focusable only meanwhile, so that a click on its background does not move the focus there. */
function focusContainer(element: HTMLElement): void {
  if (!element.hasAttribute("tabindex")) {
    element.tabIndex = -1;
    element.addEventListener("blur", () => element.removeAttribute("tabindex"), { once: true });
  }
  element.focus();
}

/** An approval takes the focus on its first call, where Enter does nothing. */
export function focusRegion(region: HTMLElement): void {
  const inner = region.querySelector<HTMLElement>("nav:scope button, .approval:scope:not(.question) fieldset");
  if (inner) inner.focus();
  else if (region.id === COMPOSER_ID) region.focus();
  else focusContainer(region);
}

function focusNext(regions: HTMLElement[], step: 1 | -1): void {
  const index = regions.findLastIndex((region) => region.contains(document.activeElement));
  const next = regions.at(index < 0 ? Math.min(step, 0) : (index + step) % regions.length);
  if (next) focusRegion(next);
}

export function focusNextRegion(step: 1 | -1): void {
  focusNext(visible(`nav.sidebar, main:not(:has(.log)), .log, ${WAITING}, #${COMPOSER_ID}`), step);
}

export function focusNextWaiting(): void {
  focusNext(visible(WAITING), 1);
}

export function focusView(): void {
  const view = document.getElementById(COMPOSER_ID) ?? document.querySelector("main");
  if (view) focusRegion(view);
}

/** For when what had the focus has gone, or been hidden. */
export function rescueFocus(): void {
  const { activeElement, body } = document;
  if (activeElement === body || !activeElement?.checkVisibility()) focusView();
}
