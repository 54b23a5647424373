import { homedir } from "node:os";
import { join, resolve } from "node:path";

export function configurationFolder(): string {
  if (process.platform === "win32") return process.env.APPDATA || join(homedir(), "AppData", "Roaming");
  if (process.platform === "darwin") return join(homedir(), "Library", "Application Support");
  return process.env.XDG_CONFIG_HOME || join(homedir(), ".config");
}

export function foyerHome(): string {
  return resolve(process.env.FOYER_HOME || join(configurationFolder(), "foyer"));
}
