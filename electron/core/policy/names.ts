/** Text without the differences that a reader overlooks: case, invisible characters, and how a letter is encoded. */
export function plainly(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/\p{DI}/gu, "")
    .toLowerCase();
}

/** The same for `Delete-Issue` and `delete_issue`, and for `delete_.*` and `delete_*`. */
export function looseName(name: string): string {
  return plainly(name).replace(/[\s._/-]+/g, "_");
}

/** The same for `db.name`, `dbName` and `db_name`, and for `files[0].path`, `files.*.path` and `files.path`. */
export function looseArgumentName(name: string): string {
  return plainly(name).replace(/\[\d+\]|\.\d+(?=\.|$)|[^\p{L}\p{N}]/gu, "");
}
