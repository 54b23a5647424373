import type { Prompt } from "../../../../shared/catalogue.ts";
import type { Tool } from "../../../../shared/server.ts";
import { fingerprint } from "../../base/fingerprint.ts";
import type { ServerCache, Tables } from "../../store/tables.ts";
import { resourceTools } from "../catalogue/resource-tools.ts";

function versionOf(cached: ServerCache): string {
  const { toolsVersion, identity, instructions, purpose, hasResources, hasSkills, prompts } = cached;
  return fingerprint([toolsVersion, identity, instructions, purpose, hasResources, hasSkills, prompts]);
}

/** What a server said of itself when it last ran, in this process or another. */
export class ToolCache {
  readonly #server: string;
  readonly #table: Tables["serverCaches"];
  #value: ServerCache | undefined;

  constructor(server: string, table: Tables["serverCaches"]) {
    this.#server = server;
    this.#table = table;
  }

  /** Undefined until the server has listed its tools under its present launch settings. */
  get value(): ServerCache | undefined {
    return this.#value;
  }

  /** Undefined unless they were listed when it last ran, which is done only for a server that starts on use. */
  get prompts(): Prompt[] | undefined {
    // The entry may have been renamed since.
    return this.#value?.prompts?.map((prompt) => ({ ...prompt, server: this.#server }));
  }

  /** With Foyer's tools for reading resources, if they are wanted and the server has any. */
  tools(readsResources: boolean): Tool[] {
    const { tools = [], hasResources } = this.#value ?? {};
    if (!hasResources || !readsResources) return tools;
    return [...tools, ...resourceTools.filter(({ name }) => !tools.some((tool) => tool.name === name))];
  }

  /** Takes what is stored, if that was seen under the same launch settings. Returns whether it is news. */
  load(launch: string): boolean {
    const stored = this.#table.get(this.#server);
    if (stored?.launch !== launch) return false;
    if (this.#value && versionOf(stored) === versionOf(this.#value)) return false;
    this.#value = stored;
    return true;
  }

  /** `alongside` sees the new value, and is done before it is stored. If either throws, this process still has it. */
  save(value: ServerCache, alongside?: () => void): void {
    this.#value = value;
    alongside?.();
    this.#table.put(value);
  }

  /** In this process only. */
  forget(): void {
    this.#value = undefined;
  }

  /** In this process only, so that the next start finds out afresh which revision the server speaks. */
  forgetRevision(): void {
    if (this.#value) this.#value.handshakeMode = undefined;
  }
}
