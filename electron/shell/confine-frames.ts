import type { WebContents } from "electron";
import { PICTURE_SCHEME } from "../../shared/pictures.ts";
import { VIEW_SCHEME } from "./app-frames.ts";

// WebRTC over TCP answers to neither the content security policy nor the request filter.
// Leaving the page is refused elsewhere too, but that would put an error page in the view's place.
const CONFINEMENT = `
  delete globalThis.RTCPeerConnection;
  delete globalThis.webkitRTCPeerConnection;
  if (["${VIEW_SCHEME}:", "${PICTURE_SCHEME}:"].includes(location.protocol)) {
    navigation.addEventListener("navigate", (event) => event.destination.sameDocument || event.preventDefault());
  }`;
const HOLD_NEW_FRAMES = { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter: [{ type: "iframe" }] };

/**
 * Runs a script in each view and picture, and in every frame within them, before any script of theirs.
 * A preload script would miss blank frames, whose globals a view can borrow.
 */
export function confineFrames({ debugger: inspector }: WebContents): Promise<void> {
  async function confine(sessionId: string): Promise<void> {
    await Promise.all([
      inspector.sendCommand("Page.enable", {}, sessionId),
      inspector.sendCommand("Page.addScriptToEvaluateOnNewDocument", { source: CONFINEMENT }, sessionId),
      inspector.sendCommand("Target.setAutoAttach", HOLD_NEW_FRAMES, sessionId),
    ]);
    await inspector.sendCommand("Runtime.runIfWaitingForDebugger", {}, sessionId);
  }

  inspector.attach();
  inspector.on("message", (_event, method, { sessionId }) => {
    // On failure the frame has gone, or stays held.
    if (method === "Target.attachedToTarget") confine(sessionId).catch(() => {});
  });
  return inspector.sendCommand("Target.setAutoAttach", HOLD_NEW_FRAMES);
}
