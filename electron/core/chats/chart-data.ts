import { formatBytes } from "../../../shared/format.ts";
import { PICTURE_LIMITS } from "../../../shared/pictures.ts";
import type { Contents } from "../store/contents.ts";

/** A result that a chart names, as JSON. A model wrote the id, so it counts only in its own chat. */
export function chartData(contents: Contents, chatId: string, id: string): string {
  const bytes = contents.sizeIn(chatId, id);
  if (bytes === undefined) throw new Error(`This chat has no result with the id "${id}".`);
  if (bytes <= PICTURE_LIMITS.resultBytes) return contents.json(id);
  const [size, limit] = [bytes, PICTURE_LIMITS.resultBytes].map(formatBytes);
  throw new Error(`The result "${id}" is ${size}, and a chart draws at most ${limit}. Group it in a query first.`);
}
