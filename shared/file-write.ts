export type FileFinding =
  { kind: "replace"; current: string } | { kind: "create" | "append" } | { kind: "unknown"; why: string };

/** What a local server's write would do to the file that it names. `argument` holds the new text. */
export type FileWrite = FileFinding & { argument: string; version: string };

/** An allowance that names the `version` it was shown is refused once the file differs. */
export interface Compared {
  shownFile?: string;
}
