import type { Tool } from "../../../shared/server.ts";
import type { Change } from "../../../shared/trust.ts";
import { fingerprint } from "../fingerprint.ts";
import type { Store } from "../store/store.ts";

const INSTRUCTIONS = "";

/** What a server says of itself. */
export interface Claims {
  name: string;
  allTools: Tool[];
  instructions: string;
}

const fingerprints = new WeakMap<Tool, string>();

function fingerprintOf(tool: Tool): string {
  const known = fingerprints.get(tool) ?? fingerprint(tool);
  fingerprints.set(tool, known);
  return known;
}

/** The description stays prose, so that a difference in it is easy to read. */
function asText({ name, description, ...rest }: Tool): string {
  return `${description}\n\n${JSON.stringify(rest, null, 2)}`;
}

/** Compares servers' tools and instructions with those that they had when first seen, or last accepted. */
export class ServerClaims {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  /** Takes a server at its word the first time, and never again. */
  meet({ name: server, allTools, instructions }: Claims): void {
    const { definitions, transaction } = this.#store;
    const isKnown = (): boolean => Boolean(definitions.get(server, INSTRUCTIONS));
    if (isKnown()) return;
    transaction(() => {
      if (isKnown()) return;
      definitions.set(server, { name: INSTRUCTIONS, fingerprint: fingerprint(instructions), text: instructions });
      for (const tool of allTools)
        definitions.set(server, { name: tool.name, fingerprint: fingerprintOf(tool), text: asText(tool) });
    });
  }

  #change(server: string, name: string, current: string, text: () => string): Change[] {
    const accepted = this.#store.definitions.get(server, name);
    if (accepted?.fingerprint === current) return [];
    const kind = name === INSTRUCTIONS ? "instructions" : "tool";
    return [
      { id: `${fingerprint(server)}:${current}`, kind, server, name, before: accepted?.text ?? null, after: text() },
    ];
  }

  ofTool(server: string, tool: Tool): Change[] {
    return tool.readsResources ? [] : this.#change(server, tool.name, fingerprintOf(tool), () => asText(tool));
  }

  ofInstructions({ name, instructions }: Claims): Change[] {
    return this.#change(name, INSTRUCTIONS, fingerprint(instructions), () => instructions);
  }

  ofServer(claims: Claims): Change[] {
    const accepted = this.#store.definitions.fingerprints(claims.name);
    const changed = claims.allTools.filter((tool) => !accepted.has(fingerprintOf(tool)));
    return [...this.ofInstructions(claims), ...changed.flatMap((tool) => this.ofTool(claims.name, tool))];
  }

  /** A model is given these, so that changed ones do not reach it before the person has read them. */
  acceptedInstructions(server: string): string {
    return this.#store.definitions.get(server, INSTRUCTIONS)?.text ?? "";
  }

  accept({ id, server, name, after }: Change): void {
    this.#store.definitions.set(server ?? "", { name, fingerprint: id.split(":")[1] ?? "", text: after });
  }
}
