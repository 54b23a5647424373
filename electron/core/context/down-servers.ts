import type { DownServer } from "../../../shared/server.ts";
import { oneLine } from "./tool-index.ts";

// Only Foyer's words: a failure's reason can quote the server, and differs from one try to the next.
const STATES: Record<DownServer["status"], string> = {
  connecting: "has not started yet",
  failed: "is down",
  needs_login: "needs the user to sign in",
  needs_trust: "waits for the user to review a change to it",
};

export const NONE_DOWN = "[Note from Foyer: no server is down any longer.]";

export function downText(down: DownServer[]): string {
  if (down.length === 0) return NONE_DOWN;
  const states = down.map(({ server, status }) => `${JSON.stringify(oneLine(server))} ${STATES[status]}`);
  return `[Note from Foyer: the server ${states.join(", and ")}. All others work. If you need one that does not, tell the user, and do not guess what it would say.]`;
}
