import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fromRoot, root } from "./paths.js";
import { appTargets, targets } from "./targets.js";
import { notice } from "./terminal.js";

/** @typedef {{ fingerprint: string, outputs: string[] }} BuildRecord */

const BUILD_SETTINGS = ["package.json", "package-lock.json", "scripts/targets.js", "scripts/bundle.js"];
const LEFTOVER_LIFETIME_MS = 60 * 60 * 1000;

/** @param {string} path A file or folder. Like the results, it is relative to the root. */
function filesAt(path) {
  const stats = statSync(fromRoot(path), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats ? [path] : [];
  return readdirSync(fromRoot(path), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(root, join(entry.parentPath, entry.name)));
}

/** @param {string[]} sources */
function fingerprintOf(sources) {
  const hash = createHash("sha256");
  const files = [...sources, ...BUILD_SETTINGS].flatMap(filesAt).filter((file) => !/\.test\.tsx?$/.test(file));
  for (const file of files.sort()) hash.update(`${file}\0`).update(readFileSync(fromRoot(file)));
  return hash.digest("hex");
}

/** @param {string} name */
function recordPath(name) {
  return fromRoot("dist/.records", `${name}.json`);
}

/**
 * @param {string} name
 * @returns {BuildRecord | undefined}
 */
function lastBuild(name) {
  return existsSync(recordPath(name)) ? JSON.parse(readFileSync(recordPath(name), "utf8")) : undefined;
}

/**
 * @param {string} path
 * @param {string | Uint8Array} content
 */
function writeAtomically(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, content);
  renameSync(`${path}.${process.pid}`, path);
}

/** Chunks of earlier builds. They stay for a while, because a running app may still load them. */
export function leftovers() {
  const current = new Set(Object.keys(targets).flatMap((name) => lastBuild(name)?.outputs ?? []));
  const folders = new Set(Object.values(targets).map(({ folder }) => join("dist", folder)));
  return [...folders].flatMap(filesAt).filter((file) => !current.has(file));
}

function removeOldLeftovers() {
  for (const file of leftovers().map((path) => fromRoot(path))) {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (stats && Date.now() - stats.mtimeMs > LEFTOVER_LIFETIME_MS) rmSync(file, { force: true });
  }
}

/**
 * @param {string} name
 * @returns {Promise<boolean>} Whether anything had changed.
 */
async function bundleTarget(name) {
  const target = targets[name];
  if (!target) throw new Error(`There is no such target. Choose from: ${Object.keys(targets).join(", ")}.`);
  const fingerprint = fingerprintOf(target.sources);
  const last = lastBuild(name);
  if (last?.fingerprint === fingerprint && last.outputs.every((file) => existsSync(fromRoot(file)))) return false;

  notice(`Building ${name}.`);
  // Imported late: on a fresh clone this file is loaded before Vite is installed.
  const { build, mergeConfig } = await import("vite");
  const result = await build(mergeConfig(target.config, { logLevel: "warn", build: { write: false } }));
  const files = [result].flat().flatMap((bundle) => ("output" in bundle ? bundle.output : []));
  // Entries go last, so that none ever names a chunk that is not there yet.
  const isEntry = (/** @type {(typeof files)[number]} */ file) =>
    file.fileName.endsWith(".html") || (file.type === "chunk" && file.isEntry);
  const outputs = [];
  for (const file of files.sort((a, b) => Number(isEntry(a)) - Number(isEntry(b)))) {
    const path = join("dist", target.folder, file.fileName);
    writeAtomically(fromRoot(path), file.type === "chunk" ? file.code : file.source);
    outputs.push(path);
  }
  writeAtomically(recordPath(name), JSON.stringify({ fingerprint, outputs }));
  return true;
}

/**
 * Brings targets up to date. A broken one does not keep the others from being built.
 * @param {string[]} [names]
 * @returns {Promise<string[]>} The targets that had changed.
 */
export async function bundle(names = Object.keys(appTargets)) {
  removeOldLeftovers();
  const rebuilt = [];
  const failures = [];
  for (const name of names) {
    try {
      if (await bundleTarget(name)) rebuilt.push(name);
    } catch (error) {
      failures.push(`Could not build "${name}". ${error instanceof Error ? error.message : error}`);
    }
  }
  if (failures.length > 0) throw new Error(failures.join("\n"));
  return rebuilt;
}
