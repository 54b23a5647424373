import { homedir } from "node:os";

const SYSTEMS: Partial<Record<NodeJS.Platform, string>> = { darwin: "macOS", linux: "Linux", win32: "Windows" };

/** The day and the computer. It has no time of day, which would change the start of every request. */
export function surroundings(): string {
  // Not through Intl, whose first use would delay the first request.
  const now = Temporal.Now.zonedDateTimeISO();
  const system = SYSTEMS[process.platform] ?? process.platform;
  return (
    `Today is ${now.toPlainDate()}. The user's time zone is ${now.timeZoneId} (UTC${now.offset}), ` +
    `their system is ${system}, and their home folder is ${homedir()}`
  );
}
