import { LRUCache } from "lru-cache";
import type { Content } from "../../../../shared/content.ts";
import { rounded } from "../../../../shared/json.ts";
import { yieldToEventLoop } from "../../base/slices.ts";
import { QueryError } from "../../context/json-query.ts";
import type { ResultQuery } from "../../context/read-result.ts";
import { readResult } from "../../context/read-result.ts";
import { InvalidArguments } from "../arguments.ts";
import type { OwnTool } from "./own-tool.ts";

/** A model often reads one large result several times in a row, and parsing it is slow. */
const lastRead = new LRUCache<string, Content>({ max: 1, ttl: 60_000, ttlAutopurge: true });

export const readResultTool: OwnTool = {
  definition: {
    name: "read_result",
    description: "Reads more of a result or attachment that was shortened.",
    inputSchema: {
      type: "object",
      properties: {
        id: { type: "string", description: "The result's id" },
        find: {
          type: "string",
          maxLength: 1_000,
          description: "Count and show lines that hold this text, ignoring case",
        },
        context: { type: "integer", minimum: 0, maximum: 50, description: "Lines to show around each find" },
        query: {
          type: "string",
          maxLength: 500,
          description: 'For JSON, a path such as rows[0:5] or rows[?status=="failed"].id',
        },
        offset: { type: "integer", minimum: 0, description: "The character to start from" },
      },
      required: ["id"],
    },
  },
  reason: "It reads only what this chat already holds.",
  async run({ chatId, arguments: values, contents, budget, signal }) {
    const id = String(values.id);
    const original = contents.findIn(chatId, id);
    if (!original) throw new InvalidArguments("This chat has no result with that id.");
    const whole = lastRead.get(id) ?? contents.get(id);
    lastRead.set(id, whole);
    await yieldToEventLoop();
    signal.throwIfAborted();
    try {
      return { text: await readResult(whole, rounded(values) as ResultQuery, budget), source: original.source };
    } catch (error) {
      throw error instanceof QueryError ? new InvalidArguments(error.message) : error;
    }
  },
};
