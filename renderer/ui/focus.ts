/** A ref for what should have the focus as soon as it appears. */
export function takeFocus(element: HTMLElement | null): void {
  element?.focus();
}

export const COMPOSER_ID = "composer";

/** Does nothing outside the chat view, whose composer takes the focus when it appears. */
export function focusComposer(): void {
  document.getElementById(COMPOSER_ID)?.focus();
}

/** For when something closes and takes the focused control with it. */
export function focusComposerIfLost(): void {
  if (document.activeElement === document.body) focusComposer();
}

export function placeCaret(position: number): void {
  document.querySelector<HTMLTextAreaElement>(`#${COMPOSER_ID}`)?.setSelectionRange(position, position);
}
