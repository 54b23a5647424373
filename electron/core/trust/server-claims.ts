import type { Tool } from "../../../shared/server.ts";
import type { Change } from "../../../shared/trust.ts";
import { fingerprint, fingerprintOnce } from "../base/fingerprint.ts";
import { yieldToEventLoop } from "../base/slices.ts";
import type { Store } from "../store/store.ts";

const INSTRUCTIONS = "";
const PURPOSE = "(the server's description)";
const TOOLS_AT_ONCE = 2_000;

/** What a server says of itself. */
export interface Claims {
  name: string;
  allTools: Tool[];
  instructions: string;
  purpose: string | undefined;
}

/** The description stays prose, so that a difference in it is easy to read. */
function asText({ name, description, ...rest }: Tool): string {
  return `${description}\n\n${JSON.stringify(rest, null, 2)}`;
}

/** Compares servers' tools, instructions and descriptions with those that they had when first seen, or last accepted. */
export class ServerClaims {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  /** Takes a server at its word the first time, and never again. Its instructions go last, and mark it as known. */
  async meet({ name: server, allTools, instructions, purpose }: Claims): Promise<void> {
    const { definitions, transaction } = this.#store;
    // By itself, since a server that an earlier release met has none on record.
    if (purpose !== undefined && !definitions.get(server, PURPOSE))
      definitions.set(server, { name: PURPOSE, fingerprint: fingerprint([PURPOSE, purpose]), text: purpose });
    const isKnown = (): boolean => Boolean(definitions.get(server, INSTRUCTIONS));
    for (let start = 0; !isKnown(); start += TOOLS_AT_ONCE) {
      if (start > 0) await yieldToEventLoop();
      transaction(() => {
        // Another process may have met it meanwhile.
        if (isKnown()) return;
        for (const tool of allTools.slice(start, start + TOOLS_AT_ONCE))
          definitions.set(server, { name: tool.name, fingerprint: fingerprintOnce(tool), text: asText(tool) });
        if (start + TOOLS_AT_ONCE >= allTools.length)
          definitions.set(server, { name: INSTRUCTIONS, fingerprint: fingerprint(instructions), text: instructions });
      });
    }
  }

  #change(server: string, name: string, current: string, text: () => string): Change[] {
    const accepted = this.#store.definitions.get(server, name);
    if (accepted?.fingerprint === current) return [];
    const kind = name === INSTRUCTIONS || name === PURPOSE ? "instructions" : "tool";
    return [
      { id: `${fingerprint(server)}:${current}`, kind, server, name, before: accepted?.text ?? null, after: text() },
    ];
  }

  ofTool(server: string, tool: Tool): Change[] {
    return tool.readsResources ? [] : this.#change(server, tool.name, fingerprintOnce(tool), () => asText(tool));
  }

  ofInstructions({ name, instructions }: Claims): Change[] {
    return this.#change(name, INSTRUCTIONS, fingerprint(instructions), () => instructions);
  }

  ofPurpose({ name, purpose }: Claims): Change[] {
    return purpose === undefined ? [] : this.#change(name, PURPOSE, fingerprint([PURPOSE, purpose]), () => purpose);
  }

  #changedTools({ name, allTools }: Claims): Tool[] {
    const accepted = this.#store.definitions.fingerprints(name);
    return allTools.filter((tool) => !tool.readsResources && !accepted.has(fingerprintOnce(tool)));
  }

  ofServer(claims: Claims): Change[] {
    return [
      ...this.ofInstructions(claims),
      ...this.ofPurpose(claims),
      ...this.#changedTools(claims).flatMap((tool) => this.ofTool(claims.name, tool)),
    ];
  }

  /** The same without their texts, which are too slow to fetch for thousands of tools at every event. */
  outlineOf(claims: Claims): Omit<Change, "before" | "after">[] {
    const [server, start] = [claims.name, fingerprint(claims.name)];
    const tools = this.#changedTools(claims).map(
      (tool) => ({ id: `${start}:${fingerprintOnce(tool)}`, kind: "tool", server, name: tool.name }) as const,
    );
    return [...this.ofInstructions(claims), ...this.ofPurpose(claims), ...tools];
  }

  /** A model is given these, so that changed ones do not reach it before the person has read them. */
  acceptedInstructions(server: string): string {
    return this.#store.definitions.get(server, INSTRUCTIONS)?.text ?? "";
  }

  acceptedPurpose(server: string): string {
    return this.#store.definitions.get(server, PURPOSE)?.text ?? "";
  }

  accept({ id, server, name, after }: Change): void {
    this.#store.definitions.set(server ?? "", { name, fingerprint: id.split(":")[1] ?? "", text: after });
  }
}
