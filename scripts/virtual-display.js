/**
 * What to put before a command, and in its environment. It is used even on a Linux desktop, where real windows would
 * take the focus and the pointer would disturb them.
 * @param {boolean} [isNeeded]
 * @returns {{ command: string[], env: NodeJS.ProcessEnv }}
 */
export function onVirtualDisplay(isNeeded) {
  if (!isNeeded || process.platform !== "linux") return { command: [], env: {} };
  return {
    command: ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1200x24 -nolisten tcp"],
    env: { WAYLAND_DISPLAY: undefined, XDG_SESSION_TYPE: "x11" },
  };
}
