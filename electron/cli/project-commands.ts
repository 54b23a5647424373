import type { Command } from "commander";
import type { Project } from "../../shared/project.ts";
import { describeWarning } from "../../shared/rule-text.ts";
import type { Api } from "../core/api/api.ts";
import { EXIT, type JsonOption, report, tell, UsageError } from "./output.ts";
import { withHome } from "./with-home.ts";

export function namedProject({ projects }: Api, name: string): Project {
  const project = projects.overview().projects.find((it) => it.name === name);
  if (!project) throw new UsageError(`There is no project named "${name}". \`foyer projects\` lists them.`);
  return project;
}

function listProjects({ projects, trust }: Api, options: JsonOption): number {
  const { path, projects: all } = projects.overview();
  if (all.length === 0) tell(`There are no projects in ${path}.`);
  const listed = all.map(({ name, servers, folder = null }) => ({ name, servers, folder }));
  report(options, listed, () =>
    listed.map(
      ({ name, servers, folder }) => `${name}: ${servers.join(", ") || "no servers"}${folder ? `  ${folder}` : ""}`,
    ),
  );
  for (const warning of trust.warnings()) if (warning.project) tell(describeWarning(warning));
  return EXIT.done;
}

export function addProjectCommands(program: Command): void {
  program
    .command("projects")
    .description("list the projects, with their servers and folders")
    .action((options: JsonOption) => withHome({ needs: ["projects"] }, (api) => listProjects(api, options)));
}
