import { app } from "electron";

/** A switch has one value, so setting it would drop the features that the person named. */
function addFeature(list: "enable-features" | "disable-features", feature: string): void {
  const { commandLine } = app;
  commandLine.appendSwitch(list, [commandLine.getSwitchValue(list), feature].filter(Boolean).join());
}

/** Must run before the app is ready. */
export function chooseChromiumFeatures(): void {
  // A sandboxed frame with a process of its own would start before `confineFrames` could hold it.
  addFeature("disable-features", "IsolateSandboxedIframes");
  // On Linux, Chromium's network process has no sandbox, so having it apart would only cost memory and time.
  if (process.platform === "linux") addFeature("enable-features", "NetworkServiceInProcess2");
}
