import type { Desktop } from "../shell/desktop.ts";
import type { Handlers } from "./handlers.ts";

export function desktopHandlers(desktop: Desktop): Handlers<"desktop"> {
  return {
    "desktop.preferences": desktop.preferences,
    "desktop.setPreferences": desktop.setPreferences,
    "desktop.setMenu": ({ entries }) => desktop.setMenu(entries),
  };
}
