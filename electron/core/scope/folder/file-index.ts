import { type Dirent, readdirSync, realpathSync, statSync } from "node:fs";
import { sep } from "node:path";
import type { FoundFiles } from "../../../../shared/ipc-projects.ts";
import { createSearch, type Search } from "../../../../shared/ranking.ts";
import { isWithin } from "../../policy/folders.ts";
import { memoize } from "../../policy/memo.ts";
import { atTop, excludeFilesOf, fromAbove, type Standing } from "./ignore-rules.ts";

const MAX_ENTRIES = 500_000;
const MOST_SHOWN = 50;
/** A look at the disk serves the searches of twenty times as long as it took, up to this. */
const MAX_FRESH_MS = 3_000;
/** Some file systems keep times no finer than this, so a newer one may hide a second change. */
const CLOCK_STEP_MS = 2_000;

/** One directory as it was read. */
interface Listing {
  /** Changes with its entries. Null when that cannot be relied on. */
  stamp: number | null;
  isRepository: boolean;
  hasIgnoreFile: boolean;
  /** The key of the rules that it was filtered by. */
  rules: string;
  /** Paths from the folder. */
  files: string[];
  /** Names. */
  directories: string[];
}

function stampOf(path: string): number | null {
  const { mtimeMs, ctimeMs } = statSync(path);
  return Math.abs(Date.now() - mtimeMs) < CLOCK_STEP_MS ? null : mtimeMs + ctimeMs;
}

function isSame(a: string[], b: string[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}

/** The files of a folder that git would not ignore. It blocks, so it belongs in a worker. */
export class FileIndex {
  readonly #folder: string;
  readonly #maxEntries: number;
  readonly #excludeFiles = memoize(excludeFilesOf);
  #listings = new Map<string, Listing>();
  #search: Search<string> = () => [];
  #problem: string | null = null;
  #freshUntil = 0;

  constructor(folder: string, maxEntries = MAX_ENTRIES) {
    this.#folder = folder;
    this.#maxEntries = maxEntries;
  }

  find(typed: string): FoundFiles {
    const start = performance.now();
    if (start >= this.#freshUntil) {
      this.#refresh();
      this.#freshUntil = performance.now() + Math.min(20 * (performance.now() - start), MAX_FRESH_MS);
    }
    const query = typed.replaceAll("\\", "/").replace(/^\.?\//, "");
    let found = this.#search(query);
    // `core/host` should also find core/api/host.ts, after the paths that hold it as typed.
    if (query.includes("/") && found.length < MOST_SHOWN)
      found = [...new Set([...found, ...this.#search(query.replaceAll("/", " "))])];
    return { files: found.slice(0, MOST_SHOWN), total: found.length, problem: this.#problem };
  }

  /**
   * Reads again only the directories that changed. That needs no watcher, of which a system allows too few. It goes level
   * by level, so that the limit costs the deepest files, and shallow ones win a tie.
   */
  #refresh(): void {
    const listings = new Map<string, Listing>();
    const queue = [{ path: "", outer: fromAbove(this.#folder, this.#excludeFiles) }];
    let entries = 0;
    let hasChanged = false;
    this.#problem = null;
    for (const { path, outer } of queue) {
      if (entries > this.#maxEntries) {
        this.#problem = `The folder has more than ${this.#maxEntries.toLocaleString("en-US")} files and folders, so the deepest are left out.`;
        break;
      }
      try {
        const { listing, rules, way } = this.#read(path, outer);
        listings.set(path, listing);
        entries += listing.files.length + listing.directories.length;
        hasChanged ||= !isSame(listing.files, this.#listings.get(path)?.files ?? []);
        for (const name of listing.directories)
          queue.push({ path: `${path}${name}/`, outer: { rules, way: `${way}${name}/` } });
      } catch (error) {
        // A directory inside may be locked, or just gone.
        if (!path) throw error;
      }
    }
    if (hasChanged || [...this.#listings.keys()].some((path) => !listings.has(path))) {
      const files = [...listings.values()].flatMap(({ files }) => files);
      this.#search = createSearch(files, (it) => ({ name: it.slice(it.lastIndexOf("/") + 1), details: it }), "fuzzy");
    }
    this.#listings = listings;
  }

  #read(path: string, outer: Standing): Standing & { listing: Listing } {
    const place = this.#folder + sep + path;
    const standingOf = (marks: Pick<Listing, "isRepository" | "hasIgnoreFile">): Standing => {
      const { rules, way } = path && marks.isRepository ? atTop(this.#excludeFiles(place)) : outer;
      return { rules: marks.hasIgnoreFile ? rules.with(`${place}.gitignore`, way) : rules, way };
    };
    const stamp = stampOf(place);
    const known = this.#listings.get(path);
    if (stamp !== null && known?.stamp === stamp) {
      const standing = standingOf(known);
      if (standing.rules.key === known.rules) return { ...standing, listing: known };
    }

    const all = readdirSync(place, { withFileTypes: true });
    const marks = {
      isRepository: all.some(({ name }) => name === ".git"),
      hasIgnoreFile: all.some((entry) => entry.name === ".gitignore" && entry.isFile()),
    };
    const { rules, way } = standingOf(marks);
    const shown = all.filter((it) => it.name !== ".git" && !rules.hides(way + it.name + (it.isDirectory() ? "/" : "")));
    const files = shown.filter((entry) => this.#isFile(place, entry)).map(({ name }) => path + name);
    const directories = shown.filter((entry) => entry.isDirectory()).map(({ name }) => name);
    return { rules, way, listing: { stamp, ...marks, rules: rules.key, files, directories } };
  }

  /** A link counts when it leads to a file in the folder. */
  #isFile(place: string, entry: Dirent): boolean {
    if (!entry.isSymbolicLink()) return entry.isFile();
    try {
      const target = realpathSync.native(place + entry.name);
      return isWithin(target, this.#folder) && statSync(target).isFile();
    } catch {
      return false;
    }
  }
}
