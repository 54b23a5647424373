import { lstatSync, readdirSync, readlinkSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, resolve, sep } from "node:path";
import type { RoughLocate } from "../policy/folders.ts";
import { memoize } from "../policy/memo.ts";
import { plainly } from "../policy/names.ts";

const MAX_LINKS = 40;
/** Asked about this many names in one folder, it is cheaper to list the folder than to go on asking. */
const LISTED_AFTER = 100;
const REMEMBERED_MS = 60_000;
// Windows reads `PROGRA~1` and a name that ends in a dot or a space as other names.
const SPECIAL_NAME = sep === "/" ? /^\.{0,2}$|\0|^.{64}/s : /^$|[. ]$|[~/:\0]|^.{64}/s;

/** Like `realpath`, but the path, or the target of a link in it, need not exist yet. */
function realPlace(path: string, links = 0): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT" || links > MAX_LINKS || dirname(path) === path) throw error;
  }
  const parent = realPlace(dirname(path), links);
  const place = join(parent, basename(path));
  if (!lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink()) return place;
  const target = readlinkSync(place);
  return realPlace(isAbsolute(target) ? target : `${parent}${sep}${target}`, links + 1);
}

/** The places that a path may mean. `link/..` has two: some programs drop both parts, and the system follows the link. */
export function locate(written: string): string[] {
  const path = written.replace(/^~(?=$|[\\/])/, homedir);
  // On Windows, merely looking at a network path signs in to its host.
  if (!isAbsolute(path) || (sep === "\\" && /^[\\/]{2}/.test(path))) return [];
  try {
    return [...new Set([...new Set([path, resolve(path)])].map((it) => realPlace(it)))];
  } catch {
    return [];
  }
}

interface Found {
  place: string;
  exists: boolean;
}

/** A folder as it is at this moment, which tells of each name in it whether that is a link. */
class Listing {
  readonly #start: string;
  readonly #isAsWritten: boolean;
  readonly #exists: boolean;
  #links: Set<string> | undefined;
  readonly #asked = new Map<string, Found | undefined>();

  constructor(written: string, place: string, exists: boolean) {
    this.#start = place.endsWith(sep) ? place : place + sep;
    this.#isAsWritten = place === written;
    this.#exists = exists;
  }

  /** Undefined for a link, or when it cannot be told cheaply. What is not known to be missing counts as existing. */
  find({ path, name }: Step): Found | undefined {
    const place = this.#isAsWritten ? path : this.#start + name;
    if (!this.#exists) return { place, exists: false };
    try {
      if (this.#asked.size === LISTED_AFTER) this.#links ??= this.#list();
      if (this.#links)
        return this.#links.size > 0 && this.#links.has(plainly(name)) ? undefined : { place, exists: true };
      if (this.#asked.has(name)) return this.#asked.get(name);
      this.#asked.set(name, undefined);
      const stats = lstatSync(place, { throwIfNoEntry: false });
      if (!stats?.isSymbolicLink()) this.#asked.set(name, { place, exists: stats !== undefined });
      return this.#asked.get(name);
    } catch {
      return undefined;
    }
  }

  #list(): Set<string> {
    const entries = readdirSync(this.#start, { withFileTypes: true });
    return new Set(entries.filter((entry) => entry.isSymbolicLink()).map(({ name }) => plainly(name)));
  }
}

interface Step {
  path: string;
  parent: string;
  name: string;
}

/** Null where the last name is not simply a name: `..` can mean two places, and a path too long for the system none. */
function lastStepOf(written: string): Step | null {
  const path = written.endsWith(sep) ? written.slice(0, -1) : written;
  const cut = path.lastIndexOf(sep);
  const name = path.slice(cut + 1);
  const isSimple = cut > 0 && path.length < 1_000 && !path.includes("..") && !SPECIAL_NAME.test(name);
  return isSimple ? { path, parent: path.slice(0, cut), name } : null;
}

/** Resolves each parent once, and looks no further at a name that is no link. All the rest is left to `locate`. */
function locateRoughly(stepOf: typeof lastStepOf): (path: string) => string[] {
  const find = (path: string): Found | undefined => {
    const step = stepOf(path);
    return step ? folderAt(step.parent)?.find(step) : undefined;
  };
  const folderAt = memoize((path: string): Listing | null => {
    const found = find(path);
    const [place, ...others] = found ? [found.place] : locate(path);
    return place !== undefined && others.length === 0 ? new Listing(path, place, found?.exists ?? true) : null;
  });
  const locateOnce = memoize(locate);
  return (path) => {
    const found = find(path);
    return found ? [found.place] : locateOnce(path);
  };
}

/** What outlasts a ruling: how paths divide, and the places of those that had no link on their way. */
let kept: { since: number; stepOf: typeof lastStepOf; linkless: Map<string, string[]> } | undefined;

locate.inBulk = (): RoughLocate => {
  if (!kept || Math.abs(Date.now() - kept.since) > REMEMBERED_MS)
    kept = { since: Date.now(), stepOf: memoize(lastStepOf), linkless: new Map() };
  const { stepOf, linkless } = kept;
  const now = locateRoughly(stepOf);
  const lately = (path: string): string[] => {
    const remembered = linkless.get(path);
    if (remembered) return remembered;
    const places = now(path);
    // Where a link leads is never remembered.
    if (places.length === 1 && places[0]?.endsWith(path.replace(/^~|[\\/]$/g, ""))) linkless.set(path, places);
    return places;
  };
  return { now, lately };
};
