import { contextBridge } from "electron";

/** The little of the DOM that is needed here, where its types are not loaded. */
interface FrameGlobals {
  location: { protocol: string };
  navigation: EventTarget;
}

function removeWebRtc(): void {
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection"]) Reflect.deleteProperty(globalThis, name);
}

/** The preload script's work in a view's frame and in every frame within it, before any script of theirs runs. */
export function confineFrame(): void {
  // WebRTC over TCP answers to neither the content security policy nor the request filter.
  contextBridge.executeInMainWorld({ func: removeWebRtc });

  const { location, navigation } = globalThis as unknown as FrameGlobals;
  if (location.protocol !== "foyer-view:") return;
  // Leaving is refused elsewhere too, but that would put an error page in the view's place.
  navigation.addEventListener("navigate", (event) => {
    if (!(event as Event & { destination: { sameDocument: boolean } }).destination.sameDocument) event.preventDefault();
  });
}
