import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** Under this environment there is no keychain, even on a desktop. */
export const NO_KEYCHAIN = { DBUS_SESSION_BUS_ADDRESS: "unix:path=/nonexistent" };

/** A real, unlocked gnome-keyring on a session bus of its own. Pass `env` to whatever should use it. */
export async function startKeychain(): Promise<{ env: Record<string, string>; stop(): Promise<void> }> {
  const folder = mkdtempSync(join(tmpdir(), "foyer-keychain-"));
  const env = { DBUS_SESSION_BUS_ADDRESS: `unix:path=${folder}/bus` };
  const scratch = { PATH: process.env.PATH, HOME: folder, XDG_RUNTIME_DIR: folder, ...env };
  // Without service folders the bus starts nothing by itself, so nothing outlives it.
  const policy =
    '<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>';
  const config = `<busconfig><type>session</type><listen>${env.DBUS_SESSION_BUS_ADDRESS}</listen>${policy}</busconfig>`;
  writeFileSync(join(folder, "bus.conf"), config);
  const bus = spawn("dbus-daemon", ["--config-file", join(folder, "bus.conf"), "--print-address"], { env: scratch });
  await once(bus, "spawn");
  await once(bus.stdout, "data");
  const keyring = spawn("gnome-keyring-daemon", ["--foreground", "--unlock", "--components=secrets"], { env: scratch });
  await once(keyring, "spawn");
  keyring.stdin.end("test");

  const ask = ["--session", "--print-reply", "--dest=org.freedesktop.DBus", "/", "org.freedesktop.DBus.ListNames"];
  while (!execFileSync("dbus-send", ask, { env: scratch }).includes("org.freedesktop.secrets")) await sleep(30);
  return {
    env,
    async stop() {
      await Promise.all([keyring, bus].map((child) => child.kill("SIGKILL") && once(child, "exit")));
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
