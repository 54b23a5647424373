import { app, session } from "electron";

let hasDownloadFailed = false;

function dictionariesFor(available: string[]): string[] {
  const found = app
    .getPreferredSystemLanguages()
    .flatMap((tag) => [tag, tag.split("-")[0] ?? ""].find((it) => available.includes(it)) ?? []);
  return found.length > 0 ? [...new Set(found)] : ["en-US"];
}

/**
 * Chromium downloads the dictionary of any language that is set, even while checking is off, and it sets one itself.
 * So this must first run in the same task that first touches the session.
 */
export function setSpellChecking(isOn: boolean): void {
  const { defaultSession } = session;
  hasDownloadFailed = false;
  defaultSession.setSpellCheckerEnabled(isOn);
  defaultSession.setSpellCheckerLanguages(isOn ? dictionariesFor(defaultSession.availableSpellCheckerLanguages) : []);
  defaultSession.removeAllListeners("spellcheck-dictionary-download-failure");
  defaultSession.on("spellcheck-dictionary-download-failure", () => {
    hasDownloadFailed = true;
  });
}

export function spellingStatus(): "on" | "off" | "no_dictionary" {
  if (!session.defaultSession.isSpellCheckerEnabled()) return "off";
  return hasDownloadFailed ? "no_dictionary" : "on";
}
