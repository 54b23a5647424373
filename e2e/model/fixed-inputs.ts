// Loaded into `foyer` first. A request names the day, the home folder and each result's id, and a small model's answer
// can turn on any token.
import crypto from "node:crypto";
import { syncBuiltinESMExports } from "node:module";
import os from "node:os";

const ID_BYTES = 8;

const now = Temporal.ZonedDateTime.from("2026-03-10T12:00[UTC]");
Temporal.Now.zonedDateTimeISO = () => now;
os.homedir = () => "/home";

// The arguments differ between the commands of one chat, so no id comes twice.
const { randomBytes } = crypto;
let count = 0;
const nextId = (): Buffer<ArrayBuffer> =>
  crypto.hash("sha256", `${process.argv.slice(2)} ${count++}`, "buffer").subarray(0, ID_BYTES);
crypto.randomBytes = (size: number) => (size === ID_BYTES ? nextId() : randomBytes(size));
syncBuiltinESMExports();
