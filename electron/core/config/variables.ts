import { homedir } from "node:os";

export interface VariableSources {
  environment(): Promise<NodeJS.ProcessEnv>;
  secret(name: string): Promise<string | undefined>;
  /** `${foyer:NAME}`: places that differ between installations. */
  foyer: Record<string, string>;
}

export class VariableError extends Error {
  readonly fix: string;

  constructor(message: string, fix: string) {
    super(message);
    this.fix = fix;
  }
}

const VARIABLE = /\$\{(?:(env|secret|foyer|input):(?!-))?([\w.-]+?)(?::-([^}]*))?\}/g;

async function lookUp(scope: string | undefined, name: string, sources: VariableSources): Promise<string | undefined> {
  // VS Code's inputs are values that it asks for once and keeps, which here are secrets.
  if (scope === "secret" || scope === "input") return sources.secret(name);
  if (!scope && name === "userHome") return homedir();
  const values = scope === "foyer" ? sources.foyer : await sources.environment();
  return Object.hasOwn(values, name) ? values[name] : undefined;
}

function unset(scope: string | undefined, name: string): VariableError {
  if (scope === "secret" || scope === "input") {
    return new VariableError(`The secret "${name}" is not set.`, `Store it with \`foyer secret set ${name}\`.`);
  }
  return new VariableError(
    `The variable ${scope === "foyer" ? `foyer:${name}` : name} is not set.`,
    `Export it in your shell's profile and start Foyer again, or give a default: \${${name}:-value}.`,
  );
}

/** Expands a value once: what a variable holds is never expanded again, and a bare `$` is literal. */
export async function expand(template: string, sources: VariableSources): Promise<string> {
  const values: string[] = [];
  for (const [, scope, name = "", fallback] of template.matchAll(VARIABLE)) {
    const found = await lookUp(scope, name, sources);
    const value = fallback === undefined ? found : found || fallback;
    if (value === undefined) throw unset(scope, name);
    values.push(value);
  }
  const expanded = template.replace(VARIABLE, () => values.shift() ?? "");
  return /^~($|[\\/])/.test(template) ? homedir() + expanded.slice(1) : expanded;
}

export async function expandValues(
  templates: Record<string, string>,
  sources: VariableSources,
): Promise<Record<string, string>> {
  const entries = Object.entries(templates).map(async ([key, template]) => [key, await expand(template, sources)]);
  return Object.fromEntries(await Promise.all(entries));
}
