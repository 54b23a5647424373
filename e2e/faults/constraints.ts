import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const NOBODY = ["--reuid=65534", "--regid=65534", "--clear-groups"];
// The checkout and the runtime may lie in root's own folder.
const READING = ["--securebits=+no_setuid_fixup", "--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"];

/** Goes before a command that must respect files' modes, as root does not. */
export const unprivileged = process.getuid?.() === 0 ? ["setpriv", ...NOBODY, ...READING] : [];

/** Goes before a command for which the disk is full once a file has this size. */
export function withRoomFor(bytes: number): string[] {
  return ["prlimit", `--fsize=${bytes}`];
}

/** Returns what makes the folder writable again. */
export function makeReadOnly(folder: string): () => void {
  const setModes = (writable: number): void => {
    for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
      if (!entry.isSymbolicLink())
        chmodSync(join(entry.parentPath, entry.name), (entry.isFile() ? 0o444 : 0o555) | writable);
    }
    chmodSync(folder, 0o555 | writable);
  };
  setModes(0);
  return () => setModes(0o200);
}

export function databaseBytes(home: string): string {
  return readFileSync(join(home, "foyer.db"), "base64");
}
