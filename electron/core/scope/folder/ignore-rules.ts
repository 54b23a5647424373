import { spawnSync } from "node:child_process";
import { hash } from "node:crypto";
import { existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative, resolve, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { decodeText } from "../../base/text.ts";

const MAX_FILE_BYTES = 1_000_000;
const OPTIONS = { ignoreCase: process.platform !== "linux", allowRelativePaths: true };

function textOf(path: string): string {
  try {
    const stats = statSync(path);
    return (stats.isFile() && stats.size <= MAX_FILE_BYTES && decodeText(readFileSync(path))) || "";
  } catch {
    return "";
  }
}

/** A pattern of the .gitignore in `directory`, as it would be written at the top of the repository. */
function fromTop(line: string, directory: string): string {
  const [, negation, pattern = ""] = /^(!?)(.*)$/s.exec(line) ?? [];
  const isAnchored = /\/./.test(pattern.trimEnd());
  const start = directory.replace(/[\\*?[]/g, "\\$&");
  return `${negation}/${start}${isAnchored ? pattern.replace(/^\//, "") : `**/${pattern}`}`;
}

/** The patterns that hold in one directory. Paths start at the top of its repository, and a directory's ends in a slash. */
export class IgnoreRules {
  /** Equal for equal rules. */
  readonly key: string;
  readonly #outer: IgnoreRules | undefined;
  readonly #text: string;
  readonly #directory: string;
  #matcher: Ignore | undefined;

  constructor(text: string, directory = "", outer?: IgnoreRules) {
    this.#text = text;
    this.#directory = directory;
    this.#outer = outer;
    this.key = hash("sha1", [outer?.key, directory, text].join("\0"));
  }

  /** With the patterns of a .gitignore that lies in `directory`. They come last, and so win. */
  with(file: string, directory: string): IgnoreRules {
    return new IgnoreRules(textOf(file), directory, this);
  }

  // One matcher for all the files, since a deeper one may bring back a directory that an outer one hides.
  #compiled(): Ignore {
    if (this.#matcher) return this.#matcher;
    const lines = this.#text.split(/\r?\n/).filter((line) => /^(?!#|!?\/?\s*$)/.test(line));
    this.#matcher = ignore(OPTIONS)
      .add(this.#outer ? this.#outer.#compiled() : [])
      .add(this.#directory ? lines.map((line) => fromTop(line, this.#directory)) : lines);
    return this.#matcher;
  }

  hides(path: string): boolean {
    return this.#compiled().ignores(path);
  }
}

/** Git is asked only where its settings are. Listing files with it would run a program that the repository names. */
export function excludeFilesOf(top: string): string[] {
  const ask = (...args: string[]): string | undefined =>
    spawnSync("git", ["-C", top, ...args], { encoding: "utf8", timeout: 5_000, windowsHide: true }).stdout?.trim();
  const usual = join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git", "ignore");
  return [
    ask("config", "--path", "core.excludesFile") || usual,
    ask("rev-parse", "--git-path", "info/exclude") || ".git/info/exclude",
  ].map((path) => resolve(top, path));
}

/** The rules at a place, and the way to it from the top of its repository. */
export interface Standing {
  rules: IgnoreRules;
  way: string;
}

export function atTop(excludeFiles: string[]): Standing {
  return { rules: new IgnoreRules(excludeFiles.map(textOf).join("\n")), way: "" };
}

/** What a repository around the folder says of it. One that hides the folder itself, as for dotfiles, has no say. */
export function fromAbove(folder: string, excludeFiles: typeof excludeFilesOf): Standing {
  let top = folder;
  while (!existsSync(join(top, ".git"))) {
    if (top === dirname(top)) return atTop([]);
    top = dirname(top);
  }
  let { rules, way } = atTop(excludeFiles(top));
  for (const name of relative(top, folder).split(sep).filter(Boolean)) {
    rules = rules.with(join(top, way, ".gitignore"), way);
    way += `${name}/`;
  }
  return way && rules.hides(way) ? atTop([]) : { rules, way };
}
