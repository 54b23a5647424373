import { execFileSync } from "node:child_process";
import { posix } from "node:path";
import { root } from "./paths.js";

/**
 * The unit tests beside each file that differs from `revision`, or else those in the nearest folder above it.
 * Following imports would choose nearly all for any change to the core, and none for the built command line.
 * @param {string} [revision]
 * @param {string} [cwd]
 */
export function changedTests(revision = "HEAD", cwd = root) {
  const git = (/** @type {string} */ command, /** @type {string[]} */ ...args) =>
    execFileSync("git", [command, "-z", ...args], { cwd, encoding: "utf8", stdio: "pipe" })
      .split("\0")
      .slice(0, -1);
  const isTest = (/** @type {string} */ file) => /\.test\.tsx?$/.test(file);
  const added = git("ls-files", "--others", "--exclude-standard");
  const tests = [...git("ls-files"), ...added].filter(isTest);

  /** @type {(path: string) => string[]} */
  function nearest(path) {
    const folder = posix.dirname(path);
    const found = tests.filter((test) => posix.dirname(test) === folder);
    return found.length > 0 || folder === "." ? found : nearest(folder);
  }

  const changed = [...git("diff", "--name-only", revision, "--"), ...added];
  return [...new Set(changed.flatMap((file) => (isTest(file) ? [file] : nearest(file))))];
}
