import type { Switch } from "../../../shared/chat.ts";
import { stripHidden } from "../../../shared/hidden-characters.ts";
import { isJsonObject, parseJson } from "../../../shared/json.ts";
import type { Servers, ServerTool } from "../mcp/connection/servers.ts";
import type { ModelTool } from "../models/model.ts";
import type { OfferedTool } from "../store/turns.ts";
import { toolNames } from "./tool-names.ts";
import { ToolSearch } from "./tool-search.ts";

export type NamedTool = ServerTool & { name: string };

const FOUND_AT_ONCE = 5;

export function toModelTool({ name, definition: { description, inputSchema } }: OfferedTool): ModelTool {
  const withoutHidden = (_key: string, value: unknown): unknown => {
    if (typeof value === "string") return stripHidden(value);
    return isJsonObject(value)
      ? Object.fromEntries(Object.entries(value).map(([key, item]) => [stripHidden(key), item]))
      : value;
  };
  return parseJson(JSON.stringify({ name, description, inputSchema }, withoutHidden));
}

/** Every tool that a chat can use, under the names that models know them by. */
export class Toolbox {
  static #latest: Toolbox | undefined;
  readonly tools: NamedTool[];
  readonly #search: ToolSearch<NamedTool>;

  private constructor(tools: ServerTool[]) {
    const names = toolNames(tools.map(({ server, definition }) => ({ server, tool: definition.name })));
    this.tools = tools.map((tool, index) => ({ ...tool, name: names[index] ?? "" }));
    this.#search = new ToolSearch(this.tools);
  }

  /** Indexing thousands of tools is too slow to do for each search, so the last toolbox is used again if it fits. */
  static of(tools: ServerTool[]): Toolbox {
    const kept = Toolbox.#latest?.tools;
    const isSame = ({ server, definition }: ServerTool, index: number): boolean =>
      kept?.[index]?.server === server && kept[index].definition === definition;
    if (!Toolbox.#latest || kept?.length !== tools.length || !tools.every(isSame)) Toolbox.#latest = new Toolbox(tools);
    return Toolbox.#latest;
  }

  /** Also by the name as the index spells it, where a provider's limits changed it. */
  get(name: string): NamedTool | undefined {
    return (
      this.tools.find((tool) => tool.name === name) ??
      this.tools.find(({ server, definition }) => `${server}__${definition.name}` === name)
    );
  }

  /** Await it before a search, which thousands of tools would otherwise turn into a stall. */
  async indexed(): Promise<this> {
    await this.#search.prepare();
    return this;
  }

  search(query: string): NamedTool[] {
    const named = this.get(query.trim());
    return [...new Set([...(named ? [named] : []), ...this.#search.find(query)])];
  }

  nearestNames(query: string): string[] {
    return this.search(query)
      .slice(0, FOUND_AT_ONCE)
      .map(({ name }) => name);
  }

  /** Answers `search_tools`: whole definitions while they fit `budget` bytes, and the other finds by name. */
  describe(query: string, budget: number): string {
    const found = this.search(query).slice(0, 2 * FOUND_AT_ONCE);
    if (found.length === 0) return "No tool matches. Try other words, or a server's name.";
    const definitions: string[] = [];
    let room = budget - Buffer.byteLength(found.map(({ name }) => name).join(", ")) - 100;
    for (const tool of found.slice(0, FOUND_AT_ONCE)) {
      const definition = JSON.stringify(toModelTool(tool));
      room -= Buffer.byteLength(definition) + 1;
      if (room < 0 && definitions.length > 0) break;
      definitions.push(definition);
    }
    const others = found.slice(definitions.length).map(({ name }) => name);
    return [
      ...definitions,
      ...(others.length > 0 ? [`Search by name for the definitions of: ${others.join(", ")}`] : []),
    ].join("\n");
  }
}

export function toolboxOf(servers: Servers, switchedOff: Switch[]): Toolbox {
  return Toolbox.of(servers.catalogue(switchedOff).tools);
}
