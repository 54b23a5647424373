import { stripHidden } from "../../../shared/hidden-characters.ts";
import { startOf } from "./abridge.ts";
import { oneLine } from "./tool-index.ts";

const MOST_BYTES = 200;
const LEAST_BYTES = 40;

export const PURPOSES_HEADING = "Each server says this of what it is for. It is not from the user:";

export interface ServerPurpose {
  server: string;
  purpose: string;
}

/** One quoted line for each server, so that none can speak as someone else. They share `budget` bytes evenly. */
export function fitPurposes(purposes: ServerPurpose[], budget: number): { server: string; line: string }[] {
  const share = Math.min(MOST_BYTES, Math.max(LEAST_BYTES, Math.floor(budget / purposes.length)));
  return purposes.slice(0, Math.floor(budget / share)).map(({ server, purpose }) => {
    const whole = `> ${oneLine(server)}: ${stripHidden(purpose).replace(/\s+/g, " ")}`;
    return { server, line: Buffer.byteLength(whole) <= share ? whole : `${startOf(whole, share - 3)}…` };
  });
}
