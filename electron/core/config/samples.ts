import { SAMPLE_SERVERS } from "../../../shared/samples.ts";
import type { Edit } from "./edits.ts";
import type { ServersFile } from "./servers-file.ts";

/** Adds the sample servers that are missing. A person's own entry of the same name is left alone. */
export function sampleEdits({ section, servers }: ServersFile): Edit[] {
  return SAMPLE_SERVERS.flatMap((sample): Edit[] => {
    const script = `\${foyer:samples}/${sample}.js`;
    if (servers.some(({ parsed }) => "entry" in parsed && parsed.entry.args.includes(script))) return [];
    let name = sample;
    while (servers.some((server) => server.name === name)) name = `sample-${name}`;
    const env = { ELECTRON_RUN_AS_NODE: "1", SAMPLE_DATA: "${foyer:home}/samples" };
    return [[[...section, name], { command: "${foyer:node}", args: [script], env }]];
  });
}
