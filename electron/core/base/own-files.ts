import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";

/** Closing a file releases every POSIX lock that the process holds on it, whoever opened it. */
const LOCKED = /[\\/](foyer\.db[^\\/]*$|[^\\/]*\.lock$|(owners|profile)(?=[\\/]|$))/gi;
const PRIVATE = /[\\/](secrets\.json$|(copies|logs)(?=[\\/]|$))/gi;

/** A home is known by its database, so that no reader of files needs to be told where it is. */
function isInHome(place: string, names: RegExp): boolean {
  return place.matchAll(names).some(({ index }) => existsSync(join(place.slice(0, index), "foyer.db")));
}

/** Whether a path with no link in it leads to Foyer's database, locks, secrets, copies or logs. */
export function isOwnState(place: string): boolean {
  return isInHome(place, LOCKED) || isInHome(place, PRIVATE);
}

/** Call it before opening a file that a person has named. It throws the cause as a clause. */
export function refuseLocked(path: string): void {
  if (existsSync(path) && isInHome(realpathSync.native(path), LOCKED))
    throw new Error("it is part of Foyer's own database or locks, which opening could damage");
}
