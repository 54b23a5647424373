import { findNodeAtLocation } from "jsonc-parser";
import type { CandidateInput } from "../../../../shared/server.ts";
import { isSecretName } from "../../base/recognise-secrets.ts";
import { parseDocument, properties, sourceOf } from "../jsonc.ts";
import type { Entry } from "../server-entry.ts";
import { referencesIn } from "../variables.ts";

/** A value that VS Code would ask for. */
export interface DeclaredInput {
  name: string;
  description: string;
  isSecret: boolean;
  default?: string;
}

/** The `inputs` of VS Code's mcp.json, or of `mcp` in its settings. */
export function declaredInputs(text: string): DeclaredInput[] {
  const root = parseDocument(text);
  const lists = root ? [["inputs"], ["mcp", "inputs"]].map((path) => findNodeAtLocation(root, path)) : [];
  return lists
    .flatMap((list) => (list?.type === "object" ? list : (list?.children ?? [])))
    .flatMap((input) => {
      const scalars = properties(input).filter(([, { type }]) => ["string", "number", "boolean"].includes(type));
      const {
        id,
        password,
        description = "",
        default: value,
      }: Partial<Record<string, string>> = Object.fromEntries(
        scalars.map(([key, node]) => [key, node.type === "string" ? node.value : sourceOf(node, text)]),
      );
      if (id === undefined) return [];
      // Many READMEs ask for a key and leave `password` out.
      const isSecret = password === undefined ? !value && isSecretName(id) : password !== "false";
      return [{ name: id, description, isSecret, default: value }];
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
