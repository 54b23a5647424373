import { parse as parseJsonc } from "jsonc-parser";
import { isJsonObject, type Json, optionalText } from "../../../../shared/json.ts";
import type { CandidateInput } from "../../../../shared/server.ts";
import { isSecretName } from "../../base/recognise-secrets.ts";
import type { Entry } from "../server-entry.ts";
import { referencesIn } from "../variables.ts";
import { field } from "./denials.ts";

/** A value that VS Code would ask for. */
export interface DeclaredInput {
  name: string;
  description: string;
  isSecret: boolean;
  default?: string;
}

function scalarText(value: Json | undefined): string | undefined {
  return ["string", "number", "boolean"].includes(typeof value) ? String(value) : undefined;
}

/** The `inputs` of VS Code's mcp.json, or of `mcp` in its settings. */
export function declaredInputs(text: string): DeclaredInput[] {
  const document: Json | undefined = parseJsonc(text);
  return [field(document, "inputs"), field(field(document, "mcp"), "inputs")].flat().flatMap((input) => {
    if (!isJsonObject(input) || typeof input.id !== "string") return [];
    const [password, value] = [scalarText(input.password), scalarText(input.default)];
    // Many READMEs ask for a key and leave `password` out.
    const isSecret = password === undefined ? !value && isSecretName(input.id) : password !== "false";
    return [{ name: input.id, description: optionalText(input.description) ?? "", isSecret, default: value }];
  });
}

export type Input = DeclaredInput & Pick<CandidateInput, "id">;

/** What an entry refers to but does not hold. Whatever is not declared is a secret. */
export function inputsOf(entry: Entry, declared: DeclaredInput[] = []): Input[] {
  return referencesIn(entry)
    .filter(({ scope, name }) => scope === "secret" || !Object.hasOwn(entry.inputs ?? {}, name))
    .map(({ scope, name }) => {
      const input = scope === "input" ? declared.find((it) => it.name === name) : undefined;
      return { id: `${scope}:${name}`, name, description: "", isSecret: true, ...input };
    });
}
