import { mkdir, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { messageOf } from "../../../shared/errors.ts";

export function configurationFolder(): string {
  if (process.platform === "win32") return process.env.APPDATA || join(homedir(), "AppData", "Roaming");
  if (process.platform === "darwin") return join(homedir(), "Library", "Application Support");
  return process.env.XDG_CONFIG_HOME || join(homedir(), ".config");
}

export function foyerHome(): string {
  return resolve(process.env.FOYER_HOME || join(configurationFolder(), "foyer"));
}

export async function checkWritable(folder: string): Promise<void> {
  const probe = join(folder, `probe-${process.pid}`);
  try {
    await mkdir(folder, { recursive: true });
    await writeFile(probe, "probe").finally(() => rm(probe, { force: true }));
  } catch (error) {
    const advice = "Make it writable or free some space, or set FOYER_HOME to another folder.";
    throw new Error(`Cannot write in ${folder} (${messageOf(error)}). ${advice}`);
  }
}
