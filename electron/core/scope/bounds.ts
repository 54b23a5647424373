import { admits, providerOf } from "../../../shared/reach.ts";
import { ModelError } from "../models/model.ts";
import type { Scope } from "./scope.ts";

function whyNot({ project, providers }: Scope, model: string): string {
  const provider = providerOf(model);
  const reason = admits(project?.providers, model)
    ? `This chat keeps the limit of a project that it was in, which does not admit the provider "${provider}".`
    : `The project "${project?.name}" does not admit the provider "${provider}".`;
  if (providers?.length) {
    const admitted = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(providers.map((it) => `"${it}"`));
    return `${reason} Choose a model of ${admitted} in place of ${model}.`;
  }
  if (project?.providers?.length === 0) return `${reason} It admits none, so add one to the project.`;
  return `${reason} No provider is left that may see this chat. Move it back, or start a new one.`;
}

/** Throws unless the chat can go on, and with this model. Having no model at all is left for the turn to report. */
export function requireOpen(scope: Scope, model = scope.model ?? scope.defaultModel): void {
  if (scope.closed) throw new ModelError("setup", scope.closed);
  if (model && !admits(scope.providers, model)) throw new ModelError("setup", whyNot(scope, model));
}

/** By the project alone. A chat's switches choose tools, and leave resources and prompts to the person. */
export function whyOutside({ closed, project }: Scope, server: string): string | null {
  if (!project || project.servers.includes(server)) return closed;
  return `The server "${server}" is not in the project "${project.name}".`;
}

export function requireInside(scope: Scope, server: string): void {
  const reason = whyOutside(scope, server);
  if (reason) throw new Error(reason);
}
