export const COMPOSER_ID = "composer";

/** Does nothing outside the chat view, whose composer takes the focus when it appears. */
export function focusComposer(): void {
  document.getElementById(COMPOSER_ID)?.focus();
}

export function placeCaret(position: number): void {
  document.querySelector<HTMLTextAreaElement>(`#${COMPOSER_ID}`)?.setSelectionRange(position, position);
}
