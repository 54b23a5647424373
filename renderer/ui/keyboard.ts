import type { KeyboardEvent as ReactKeyboardEvent } from "react";

type Keys = Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey">;

const KEY_NAMES: Record<string, string> = { Up: "ArrowUp", Down: "ArrowDown", Left: "ArrowLeft", Right: "ArrowRight" };
const SYMBOLS: Record<string, string> = { Up: "↑", Down: "↓", Left: "←", Right: "→", Escape: "Esc" };
const MAC_SYMBOLS: Record<string, string> = { ...SYMBOLS, Mod: "⌘", Ctrl: "⌃", Alt: "⌥", Shift: "⇧", Backspace: "⌫" };
const OTHER_SYMBOLS: Record<string, string> = { ...SYMBOLS, Mod: "Ctrl" };

export const IS_MAC = navigator.platform.startsWith("Mac");

function pressedKey({ key, code }: Keys): string {
  // A layout without Latin letters goes by the key's place.
  if (/^[^ -~]$/.test(key) && code.startsWith("Key")) return code.slice(3);
  return key === "+" ? "=" : key;
}

export function isPressed(shortcut: string, event: Keys, isMac = IS_MAC): boolean {
  const parts = shortcut.split("+").map((part) => (part === "Mod" ? (isMac ? "Meta" : "Ctrl") : part));
  const key = parts.at(-1) ?? "";
  // Some layouts need Shift to type a digit or a sign.
  const mayNeedShift = /^[^A-Z]$/.test(key);
  return (
    pressedKey(event).toLowerCase() === (KEY_NAMES[key] ?? key).toLowerCase() &&
    event.ctrlKey === parts.includes("Ctrl") &&
    event.metaKey === parts.includes("Meta") &&
    event.altKey === parts.includes("Alt") &&
    (parts.includes("Shift") ? event.shiftKey : mayNeedShift || !event.shiftKey)
  );
}

/** As the platform writes it. */
export function shortcutLabel(shortcut: string, isMac = IS_MAC): string {
  const symbols = isMac ? MAC_SYMBOLS : OTHER_SYMBOLS;
  return shortcut
    .split("+")
    .map((part) => symbols[part] ?? part)
    .join(isMac ? "" : "+");
}

/** Goes to whatever waits for the person, which is why approvals name it. */
export const WAITING_SHORTCUT = "Mod+J";

/** The key belongs to an input method. Some send their confirming Enter after composing ends, marked only by 229. */
export function isComposing(event: ReactKeyboardEvent): boolean {
  return event.nativeEvent.isComposing || event.nativeEvent.keyCode === 229;
}
