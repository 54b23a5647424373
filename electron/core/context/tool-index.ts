import { stripHidden } from "../../../shared/hidden-characters.ts";
import type { ServerTool } from "../mcp/connection/servers.ts";

const MAX_NAME_LENGTH = 80;

export function oneLine(name: string): string {
  return stripHidden(name.slice(0, MAX_NAME_LENGTH)).replace(/\s+/g, " ");
}

/** A line for each server, with as many of its tools' names as fit `budget` bytes. Servers take turns, so each shows some. */
export function toolIndex(tools: ServerTool[], budget: number): { server: string; line: string }[] {
  let room = budget;
  const fits = (text: string): boolean => {
    room -= Buffer.byteLength(text);
    return room >= 0;
  };
  const rows = [...Map.groupBy(tools, ({ server }) => server)]
    .map(([server, own]) => ({ server, own, heading: `${oneLine(server)} (${own.length}):`, names: [] as string[] }))
    .filter(({ heading }) => fits(`${heading} …\n`));
  for (let round = 0; room >= 0 && rows.some(({ own }) => round < own.length); round++) {
    for (const { own, names } of rows) {
      const name = oneLine(own[round]?.definition.name ?? "");
      if (round < own.length && fits(` ${name}`)) names.push(name);
    }
  }
  return rows.map(({ server, own, heading, names }) => ({
    server,
    line: [heading, ...names, ...(names.length < own.length ? ["…"] : [])].join(" "),
  }));
}
