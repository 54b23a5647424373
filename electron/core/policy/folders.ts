import { dirname, isAbsolute, normalize, relative, sep } from "node:path";
import { PATH_PATTERN } from "../../../shared/rule-doubts.ts";
import { wildcard } from "../base/wildcard.ts";
import { memoize } from "./memo.ts";
import { plainly } from "./names.ts";

/** The places that a path may mean, with links resolved. Empty when it cannot be told. */
export interface Locate {
  (path: string): string[];
  inBulk?(): RoughLocate;
}

/** Cheaper ways to locate thousands of paths for one ruling. They may keep a name's case where the disk has another. */
export interface RoughLocate {
  now(path: string): string[];
  /** May miss that a folder has just been replaced by a link. */
  lately(path: string): string[];
}

export function isWithin(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** Ends with a slash, so that a folder's is the start of that of everything in it. */
function loosePath(path: string): string {
  const names = plainly(path).split(/[\\/]/);
  return `/${names.map((name) => name.trim()).join("/")}/`.replace(/\/+/g, "/");
}

/** Where paths lead at the moment of one ruling. */
export class Places {
  readonly exactly: (path: string) => string[];
  readonly roughly: RoughLocate;
  /** The loose paths of a path's places, of the folders that it passes on its way there, and of itself as written. */
  readonly trail: (path: string) => string[];

  constructor(locate: Locate) {
    this.exactly = memoize(locate);
    this.roughly = locate.inBulk?.() ?? { now: this.exactly, lately: this.exactly };
    this.trail = memoize((path) => {
      const written = normalize(path);
      const trail = this.exactly(path).map(loosePath);
      for (let folder = dirname(written); folder !== dirname(folder); folder = dirname(folder)) {
        for (const place of this.roughly.now(folder).map(loosePath))
          if (!trail.some((it) => it.startsWith(place))) trail.push(place);
      }
      return [...new Set([...trail, loosePath(written)])];
    });
  }
}

/** A path that a rule names. A rough look only rules it out, so an old one can cost a match but never give one. */
export class NamedPath {
  readonly #path: string;
  readonly #asOf: keyof RoughLocate;
  #place = "";
  #loose = "";

  constructor(path: string, asOf: keyof RoughLocate = "now") {
    this.#asOf = asOf;
    this.#path = path;
  }

  /** Undefined unless it has exactly one place. */
  loosely(places: Places): string | undefined {
    const found = places.roughly[this.#asOf](this.#path);
    const place = found[0];
    if (place === undefined || found.length > 1) return undefined;
    if (place !== this.#place) [this.#place, this.#loose] = [place, loosePath(place)];
    return this.#loose;
  }

  /** `nearly` is in it but for case or spaces, or leaves it by a link. */
  holds(path: string, places: Places): "yes" | "doubtful" | "nearly" | "no" {
    if (places.exactly(path).length === 0) return "doubtful";
    const loose = this.loosely(places);
    if (loose !== undefined && !places.trail(path).some((it) => it.startsWith(loose))) return "no";
    const folders = places.exactly(this.#path);
    const verdicts = places.exactly(path).flatMap((place) => folders.map((folder) => isWithin(place, folder)));
    if (verdicts.length === 0 || new Set(verdicts).size > 1) return "doubtful";
    return verdicts[0] ? "yes" : "nearly";
  }
}

/** Tests for what a folder may have been meant as: a pattern, a list, or a path as it is typed into a shell. */
export function folderReadings(folder: string): ((path: string, places: Places) => boolean)[] {
  return folder.split(/[,;|]\s*(?=[/~])/).flatMap((one) => {
    const names = one
      .replaceAll("\\ ", " ")
      .replace(/\p{DI}|["'’”]\s*$/gu, "")
      .replace(PATH_PATTERN, "*")
      .split(/[\\/]/)
      .map((name) => name.trim());
    if (names.join("/") === folder.replaceAll(sep, "/") && !folder.includes("*")) return [];
    const cut = [...names, "*"].findIndex((name) => name.includes("*"));
    const start = names.slice(0, cut).join("/") || "/";
    const [base, written] = [new NamedPath(start), loosePath(start)];
    // A star spans folders, and may stand for none.
    const fitsRest = wildcard(`${loosePath(names.slice(cut).join("/")).slice(1).replaceAll("*/", "*")}*`);
    return (path: string, places: Places) => {
      const starts = [base.loosely(places) ?? written, written];
      return places.trail(path).some((it) => starts.some((at) => it.startsWith(at) && fitsRest(it.slice(at.length))));
    };
  });
}
