import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";

const ROOT = import.meta.dirname;
const sources = new Map(
  readdirSync(ROOT, { recursive: true, encoding: "utf8" })
    .filter((name) => /(?<!\.test)\.(tsx?|css)$/.test(name))
    .map((name) => [join(ROOT, name), readFileSync(join(ROOT, name), "utf8")]),
);
const found = (file, pattern) => [...(sources.get(file) ?? "").matchAll(pattern)].map(([, text]) => text);
const paths = (file, pattern) => found(file, pattern).map((path) => join(dirname(file), path));
const styledBy = (files) =>
  new Set([...files].flatMap((file) => (file.endsWith(".css") ? found(file, /^\.([\w-]+)(?= \{|,)/gm) : [])));

function withImports(entry) {
  const files = new Set([entry]);
  for (const file of files)
    for (const path of paths(file, /^(?:import (?!type )|\} )[^"\n]*"(\.[^"]+)";/gm)) files.add(path);
  return files;
}

/** Style sheets load with their chunks, so a view may look right only after a visit to another. */
function lacking(entry, loadedBefore, styled) {
  const added = [...withImports(entry)].filter((file) => !loadedBefore.has(file));
  const loaded = new Set([...loadedBefore, ...added]);
  const inForce = styledBy(loaded);
  return added.flatMap((file) => [
    ...found(file, /className=(?:"|\{`)([\w -]+)/g)
      .flatMap((names) => names.split(" "))
      .filter((name) => styled.has(name) && !inForce.has(name))
      .map((name) => `.${name} in ${relative(ROOT, file)}`),
    ...paths(file, /import\("(\.[^"]+)"\)/g).flatMap((chunk) => lacking(chunk, loaded, styled)),
  ]);
}

test("whatever loads on first use brings the styles that it needs", () => {
  const styled = styledBy(sources.keys());
  expect(styled).toContain("form-card");
  expect([...new Set(lacking(join(ROOT, "main.tsx"), new Set(), styled))]).toEqual([]);
});
