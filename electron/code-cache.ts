// Node's own compile cache is made before a file has run, so it holds next to none of its functions. This one is made
// afterwards, which takes 50 ms off each start.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";

// V8 copies data that does not start at a multiple of this.
const CHECKSUM_BYTES = 8;

/** By the path of their cache. */
const unsaved = new Map<string, Script>();

/** V8 would run damaged code, so a cache starts with its checksum. */
function read(cache: string): Buffer | undefined {
  try {
    const stored = readFileSync(cache);
    const data = stored.subarray(CHECKSUM_BYTES);
    return stored.readUInt32LE() === crc32(data) ? data : undefined;
  } catch {
    return undefined;
  }
}

function run(module: NodeJS.Module, file: string, cache: string): void {
  const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(file, "utf8")}\n})`;
  const script = new Script(source, { filename: file, cachedData: read(cache) });
  if (script.cachedDataRejected !== false) unsaved.set(cache, script);
  script.runInThisContext()(module.exports, createRequire(file), module, file, dirname(file));
}

/**
 * Loads the build's chunks through a cache from now on. Their names change with their content, and V8 refuses what
 * another version of itself has made. Each `purpose` runs other functions, so it has a cache of its own.
 */
export function useCodeCache(profile: string, purpose: string): void {
  const folder = join(process.env.NODE_COMPILE_CACHE || join(profile, "compiled"), `foyer-${purpose}`);
  const { extensions } = createRequire(import.meta.url);
  const loadPlainly = extensions[".js"];
  extensions[".cjs"] = (module, file) =>
    dirname(file) === import.meta.dirname ? run(module, file, join(folder, basename(file))) : loadPlainly(module, file);
}

function save(cache: string, script: Script): void {
  const folder = dirname(cache);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const name of readdirSync(folder))
    if (!existsSync(join(import.meta.dirname, name))) rmSync(join(folder, name), { force: true });
  const [checksum, data] = [Buffer.alloc(CHECKSUM_BYTES), script.createCachedData()];
  checksum.writeUInt32LE(crc32(data));
  writeFileSync(cache, Buffer.concat([checksum, data]));
}

/** Stores the chunks that had no cache, with every function of theirs that has run, and removes other builds' chunks. */
export function saveCodeCache(): void {
  try {
    for (const [cache, script] of unsaved) save(cache, script);
  } catch {
    // Without it the next start is only slower.
  }
  unsaved.clear();
}
