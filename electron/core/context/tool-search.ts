import { isJsonObject } from "../../../shared/json.ts";
import { mapInSlices } from "../base/slices.ts";
import type { ServerTool } from "../mcp/connection/servers.ts";
import { equivalentsOf, queryTerms, searchTerms } from "./search-terms.ts";
import { sum } from "./tokens.ts";

// BM25F, with the textbook constants.
const K1 = 1.2;
const B = 0.75;
const EQUIVALENT_WEIGHT = 0.5;
const MAX_FIELD_LENGTH = 2_000;
const MAX_QUERY_LENGTH = 1_000;

function parametersOf({ definition: { inputSchema } }: ServerTool): string {
  const properties = Object.entries(isJsonObject(inputSchema.properties) ? inputSchema.properties : {});
  return properties.map(([name, schema]) => `${name} ${(isJsonObject(schema) && schema.description) || ""}`).join(" ");
}

/** A name says most about what a tool does, then its first sentence, which counts twice, and its parameters least. */
const FIELDS: [weight: number, textOf: (tool: ServerTool) => string][] = [
  [3, ({ definition }) => `${definition.name} ${definition.title ?? ""}`],
  [2, ({ server }) => server],
  [1, ({ definition }) => definition.description.trim().split(/[.!?]\s|[\n。]/, 1)[0] ?? ""],
  [1, ({ definition }) => definition.description],
  [0.5, parametersOf],
];

/** Ranks tools for a query, with no model. */
export class ToolSearch<T extends ServerTool> {
  readonly #tools: T[];
  readonly #indexing: Generator<void>;
  /** For each term, its weighted frequency in each tool that has it. */
  readonly #postings = new Map<string, Map<number, number>>();

  constructor(tools: T[]) {
    this.#tools = tools;
    this.#indexing = this.#index(tools);
  }

  /** Builds the index without holding up the process. Otherwise the first search builds it in one go. */
  async prepare(): Promise<void> {
    await mapInSlices(this.#indexing, () => {});
  }

  *#index(tools: T[]): Generator<void> {
    const known = new Map<string, string[]>();
    for (const [weight, textOf] of FIELDS) {
      const fields: string[][] = [];
      for (const tool of tools) {
        fields.push(searchTerms(textOf(tool).slice(0, MAX_FIELD_LENGTH), known));
        yield;
      }
      const average = sum(fields.map(({ length }) => length)) / fields.length;
      for (const [index, terms] of fields.entries()) {
        const share = weight / (1 - B + (B * terms.length) / average);
        for (const term of terms) {
          const frequencies = this.#postings.get(term) ?? new Map<number, number>();
          this.#postings.set(term, frequencies.set(index, (frequencies.get(index) ?? 0) + share));
        }
        yield;
      }
    }
  }

  #scoresFor(term: string, weight: number): [index: number, score: number][] {
    const frequencies = [...(this.#postings.get(term) ?? [])];
    const rarity = Math.log(1 + (this.#tools.length - frequencies.length + 0.5) / (frequencies.length + 0.5));
    return frequencies.map(([index, frequency]) => [index, (weight * rarity * frequency) / (K1 + frequency)]);
  }

  /** Every tool that matches, the best first. A tool that the query names exactly comes before all others. */
  find(query: string): T[] {
    Array.from(this.#indexing);
    const scores = new Map<number, number>();
    for (const term of queryTerms(query.slice(0, MAX_QUERY_LENGTH))) {
      // A word counts once for a tool, in whichever form fits best.
      const best = new Map(this.#scoresFor(term, 1));
      for (const [index, score] of equivalentsOf(term).flatMap((it) => this.#scoresFor(it, EQUIVALENT_WEIGHT)))
        best.set(index, Math.max(score, best.get(index) ?? 0));
      for (const [index, score] of best) scores.set(index, (scores.get(index) ?? 0) + score);
    }
    const wanted = query.trim();
    for (const [index, { server, definition }] of this.#tools.entries()) {
      const isNamed =
        wanted.endsWith(definition.name) &&
        ["", `${server}__`, `${server}/`].includes(wanted.slice(0, -definition.name.length));
      if (isNamed) scores.set(index, Number.MAX_VALUE);
    }
    return [...scores]
      .sort(([a, first], [b, second]) => second - first || a - b)
      .map(([index]) => this.#tools[index] as T);
  }
}
