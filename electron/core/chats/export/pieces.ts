// An export may be longer than a string can be, so it is made and written a piece at a time.
import { realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { newId } from "../../store/database.ts";

export type Pieces = Iterable<string>;

const CHUNK_LENGTH = 1_000_000;

/** A list or an object that is `level` levels deep, laid out as `JSON.stringify` does with two spaces. */
export function* enclosed<T>(
  brackets: "[]" | "{}",
  level: number,
  members: Iterable<T>,
  write: (member: T) => Pieces,
): Generator<string> {
  const margin = `\n${"  ".repeat(level)}`;
  let isEmpty = true;
  for (const member of members) {
    yield `${isEmpty ? brackets[0] : ","}${margin}  `;
    yield* write(member);
    isEmpty = false;
  }
  yield isEmpty ? brackets : margin + brackets[1];
}

export function jsonList(items: Iterable<unknown>, level = 0): Pieces {
  const margin = `\n${"  ".repeat(level + 1)}`;
  return enclosed("[]", level, items, (item) => [JSON.stringify(item, null, 2).replaceAll("\n", margin)]);
}

/** Joins short pieces and cuts long ones, never inside a character or a CRLF. The text ends with a newline. */
export function* inChunks(pieces: Pieces): Generator<string> {
  let text = "";
  for (const piece of pieces) {
    text += piece;
    while (text.length > CHUNK_LENGTH) {
      const end = CHUNK_LENGTH - Number(/[\r\ud800-\udbff]/.test(text.charAt(CHUNK_LENGTH - 1)));
      yield text.slice(0, end);
      text = text.slice(end);
    }
  }
  yield `${text}\n`;
}

/** Replaces the file only once all of it is on the disk. */
export async function savePieces(path: string, pieces: Pieces): Promise<void> {
  const [target, earlier] = await Promise.all([realpath(path).catch(() => path), stat(path).catch(() => undefined)]);
  const part = join(dirname(target), `foyer-${newId()}.part`);
  try {
    await writeFile(part, inChunks(pieces), { mode: earlier?.mode, flush: true });
    await rename(part, target);
  } finally {
    await rm(part, { force: true });
  }
}

/** A record that holds none of its values, since a chat's contents may not fit into memory together. */
export function readOnDemand<T>(keys: string[], read: (key: string) => T): Record<string, T> {
  const properties = keys.map((key) => [key, { enumerable: true, get: () => read(key) }]);
  return Object.defineProperties({}, Object.fromEntries(properties));
}
