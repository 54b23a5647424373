import { mkdir, open, readdir, readFile, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { newId } from "./database.ts";

/** A younger copy that no row names may belong to a call that is about to be sent. */
const ABANDONED_AFTER_MS = 3_600_000;

/** A new name is durable only once its folder is. Windows can neither open a folder nor needs to. */
export async function syncFolder(path: string): Promise<void> {
  if (process.platform === "win32") return;
  const folder = await open(path, "r");
  await folder.sync().finally(() => folder.close());
}

export async function writeNewFile(path: string, bytes: Uint8Array, mode: number): Promise<void> {
  const file = await open(path, "wx", 0o600);
  try {
    await file.writeFile(bytes);
    await file.chmod(mode);
    await file.sync();
  } finally {
    await file.close();
  }
}

/**
 * Versions of the files that calls changed. They are not in the database, where writing one would hold the main thread,
 * and where the copy of a file that did not change would stay in the log.
 */
export class Copies {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Resolves to the copy's name once it is durable. */
  async add(chatId: string | null, bytes: Uint8Array): Promise<string> {
    const name = `${chatId ?? ""}_${newId()}`;
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    try {
      await writeNewFile(join(this.#folder, name), bytes, 0o600);
      await syncFolder(this.#folder);
    } catch (error) {
      await this.remove([name]);
      throw error;
    }
    return name;
  }

  read(name: string): Promise<Buffer> {
    return readFile(join(this.#folder, name));
  }

  /** One that cannot be removed now is left to `sweep`. */
  async remove(names: string[]): Promise<void> {
    for (const name of names) await rm(join(this.#folder, name), { force: true }).catch(() => {});
  }

  /** Removes the copies of erased chats, and those that a crash left behind. */
  async sweep(inUse: () => { names: Set<string>; hasChat(id: string): boolean }): Promise<void> {
    const found = await readdir(this.#folder).catch(() => []);
    if (found.length === 0) return;
    const { names, hasChat } = inUse();
    const unused = found.filter((name) => !names.has(name));
    const erased = new Set(unused.filter((name) => !name.startsWith("_") && !hasChat(name.split("_")[0] ?? "")));
    for (const name of unused) {
      const madeAt = erased.has(name) ? 0 : (await stat(join(this.#folder, name)).catch(() => null))?.mtimeMs;
      if (Date.now() - (madeAt ?? 0) > ABANDONED_AFTER_MS) await this.remove([name]);
    }
  }
}
