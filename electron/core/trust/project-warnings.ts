import type { Project } from "../../../shared/project.ts";
import { admits, providerOf } from "../../../shared/reach.ts";
import { ATTACHMENTS, IMPORTED, type RuleWarning } from "../../../shared/trust.ts";
import { type ListedServer, ruleWarnings } from "./rule-warnings.ts";

/** What a project names that does not exist, or that lies outside it. `providers` is null while they are not known. */
export function projectWarnings(project: Project, servers: ListedServer[], providers: string[] | null): RuleWarning[] {
  const { name, model } = project;
  const inside = servers.filter((server) => project.servers.includes(server.name));
  const namedProviders = new Set([...(project.providers ?? []), ...(model ? [providerOf(model)] : [])]);
  const outside = (server: string): string => `The project has no server "${server}".`;
  const messages = [
    ...project.servers
      .filter((it) => !inside.some(({ name }) => name === it))
      .map((it) => `There is no server "${it}".`),
    ...project.share
      .filter((it) => ![ATTACHMENTS, IMPORTED, ...project.servers].includes(it))
      .map((it) => `"share" names "${it}", which is not one of its servers.`),
    ...[...namedProviders]
      .filter((it) => providers?.includes(it) === false)
      .map((it) => `There is no provider "${it}".`),
    ...(model && !admits(project.providers, model) ? [`Its own "providers" do not admit its model, ${model}.`] : []),
  ];
  return [
    ...[...new Set(messages)].map((message) => ({ rule: name, action: "project" as const, message })),
    ...ruleWarnings(project, inside, outside),
  ].map((warning) => ({ ...warning, project: name }));
}
