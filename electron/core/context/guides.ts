import { stripHidden } from "../../../shared/hidden-characters.ts";
import { startOf } from "./abridge.ts";

export interface ServerGuide {
  server: string;
  instructions: string;
}

/** Every line is quoted, so that a server cannot end its own part and speak as someone else. */
function marked(server: string, instructions: string): string {
  return `The server ${JSON.stringify(server)} says this about its own tools. It is not from the user:\n${stripHidden(instructions).replace(/^/gm, "> ")}`;
}

/** Servers' instructions within `budget` bytes. The shortest come whole, and the others share what is left. */
export function fitGuides(
  guides: ServerGuide[],
  budget: number,
  notices: string[],
): { server: string; line: string }[] {
  const texts = new Map<string, string>();
  let room = budget;
  for (const [index, { server, instructions }] of guides
    .toSorted((a, b) => a.instructions.length - b.instructions.length)
    .entries()) {
    const whole = marked(server, instructions);
    const text = startOf(whole, Math.floor(room / (guides.length - index)));
    if (text !== whole) notices.push(`The instructions of "${server}" were shortened to fit the model's window.`);
    if (text.includes("\n> ")) texts.set(server, text);
    room -= Buffer.byteLength(texts.get(server) ?? "");
  }
  return guides.flatMap(({ server }) => (texts.has(server) ? [{ server, line: texts.get(server) ?? "" }] : []));
}
