import { execFileSync } from "node:child_process";
import { mkdirSync, realpathSync, rmSync, symlinkSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { beforeEach, expect, test, vi } from "vitest";
import { openHost, scratchHome, scriptedModel } from "../../../../e2e/support/host.ts";
import { FileIndex } from "./file-index.ts";

function write(folder: string, files: Record<string, string | Buffer>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

const folderWith = (files: Record<string, string | Buffer>) => write(realpathSync(scratchHome().path), files);
const filled = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, "text"]));
const listed = (folder: string) => new FileIndex(folder).find("").files.toSorted();
const git = (folder: string, ...args: string[]) => execFileSync("git", ["-C", folder, ...args], { encoding: "utf8" });

function projectAt(folder: string) {
  const home = scratchHome();
  home.write("projects.json", { projects: { shop: { servers: [], folder } } });
  return { home, open: () => openHost(home) };
}

beforeEach(() => {
  const settings = scratchHome().path;
  vi.stubEnv("GIT_CONFIG_GLOBAL", join(settings, "gitconfig"));
  vi.stubEnv("XDG_CONFIG_HOME", settings);
});

test("lists what git would, whatever the .gitignore files at each level say", async () => {
  const directories = ["", "a/", "a/build/", "a/[id]/", "a/[id]/build/", "build/", "b c/"];
  const files = directories.flatMap((directory) => ["x.log", "y.ts", "#z"].map((name) => directory + name));
  const folder = folderWith(filled(...files));
  git(folder, "init", "-q");
  const patterns = ["*.log", "/x.log", "build", "build/", "/build", "build/*", "**/y.ts", "build/**", "*", "*/"];
  const line = fc.oneof(
    fc.constantFrom(...patterns, ...patterns.map((pattern) => `!${pattern}`)),
    fc.constantFrom("", "!", "/", "#z", "\\#z", "y.ts  ", "build/ ", " y.ts", "a/*/y.ts", "\\[id]", "b c/"),
  );
  const texts = fc.array(fc.array(line, { maxLength: 3 }), { minLength: 3, maxLength: 3 });
  await fc.assert(
    fc.property(texts, (lines) => {
      for (const [index, directory] of ["", "a/", "a/[id]/"].entries())
        write(folder, { [`${directory}.gitignore`]: lines[index]?.join("\n") ?? "" });
      const byGit = git(folder, "ls-files", "-z", "--others", "--exclude-standard").split("\0").filter(Boolean);
      expect(listed(folder)).toEqual(byGit.toSorted());
    }),
    { seed: 14, numRuns: 60 },
  );
});

test("a folder that is no repository honours its .gitignore, also as Windows saves it", () => {
  const ignored = Buffer.from("\ufeffdist/\r\n*.log\r\n", "utf16le");
  const folder = folderWith({ ".gitignore": ignored, ...filled("a.ts", "a.log", "dist/a.js") });
  expect(listed(folder)).toEqual([".gitignore", "a.ts"]);
});

test("a folder inside a repository goes by the files above it, and by git's own excludes", () => {
  const top = folderWith({ ".gitignore": "/app/out", ...filled("app/a.ts", "app/out/a.js", "app/b.tmp", "app/c.swp") });
  git(top, "init", "-q");
  write(top, { ".git/info/exclude": "*.tmp", mine: "*.swp" });
  git(top, "config", "--global", "core.excludesFile", join(top, "mine"));
  expect(listed(join(top, "app"))).toEqual(["a.ts"]);
});

test("a repository that hides the whole folder, or lies around another, has no say there", () => {
  const top = folderWith({ ".gitignore": "code\n*.md", ...filled("code/a.ts", "inner/README.md", "notes.md") });
  git(top, "init", "-q");
  git(join(top, "inner"), "init", "-q");
  expect(listed(join(top, "code"))).toEqual(["a.ts"]);
  expect(listed(top)).toEqual([".gitignore", "inner/README.md"]);
});

test("a link is listed only when it leads to a file in the folder", () => {
  const [folder, outside] = [folderWith(filled("a.ts")), folderWith(filled("key"))];
  const links = { near: "a.ts", far: join(outside, "key"), away: outside, circle: ".", broken: "none" };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(folder, name));
  expect(listed(folder)).toEqual(["a.ts", "near"]);
});

test("ranks a file's name above its folders, and finds a path with parts left out", () => {
  const index = new FileIndex(folderWith(filled("cart/z.ts", "src/api/cart.ts", "src/cart.ts", "src/chart-tools.ts")));
  expect(index.find("cart").files).toEqual(["src/cart.ts", "src/api/cart.ts", "cart/z.ts", "src/chart-tools.ts"]);
  expect(index.find("./src/cart.ts").files.slice(0, 2)).toEqual(["src/cart.ts", "src/api/cart.ts"]);
});

test("notices files that come and go, and a .gitignore that is edited in place", async () => {
  const folder = folderWith({ ".gitignore": "", ...filled("src/a.ts", "old/b.ts", "logs/c.log") });
  for (const path of ["", "src", "old", "logs"]) utimesSync(join(folder, path), 1, 1);
  const index = new FileIndex(folder);
  expect(index.find("").total).toBe(4);
  write(folder, { ".gitignore": "*.log", ...filled("src/new/d.ts") });
  rmSync(join(folder, "old/b.ts"));
  await expect.poll(() => index.find("").files).toEqual([".gitignore", "src/a.ts", "src/new/d.ts"]);
});

test("past the limit the deepest files are left out, and it says so", () => {
  const found = new FileIndex(folderWith(filled("a", "b", "c", "deep/d")), 3).find("");
  expect(found).toEqual({ files: ["a", "b", "c"], total: 3, problem: expect.stringContaining("more than 3 files") });
});

test("a project's search gives the best 50 and counts them all, or says that the folder is missing", async () => {
  const folder = folderWith(filled("other", ...Array.from({ length: 60 }, (_, index) => `note-${index}.md`)));
  const { projects } = projectAt(folder).open().api;
  const { files, ...rest } = await projects.findFiles("shop", "note");
  expect([files.length, rest]).toEqual([50, { total: 60, problem: null }]);
  rmSync(folder, { recursive: true });
  expect((await projects.findFiles("shop", "")).problem).toBe(`The project's folder, ${folder}, does not exist.`);
});

test("a file of the folder is sent as an attached file", async () => {
  const { home, open } = projectAt(folderWith({ "src/cart.ts": "export const total = 3;" }));
  const model = await scriptedModel(home, [{ text: "Seen." }]);
  const { api, store } = open();
  const file = await api.drafts.addProjectFile("shop", "src/cart.ts");
  const { id } = await api.chats.send({ chatId: null, project: "shop", text: "", attachments: [], fileIds: [file.id] });
  await api.chats.paused(id);
  expect(file.name).toBe("src/cart.ts");
  expect(JSON.stringify(model.requests[0]?.messages.at(-1))).toContain("export const total = 3;");
  expect(store.sources.of(id)).toEqual(["@attachments"]);
});

test("in a folder that holds the home, Foyer's database and locks are never opened, whatever leads to them", async () => {
  const home = scratchHome();
  home.write("projects.json", { projects: { shop: { servers: [], folder: home.path } } });
  const { api, store } = openHost(home);
  const [owner, database] = [`owners/${store.owners.claim()}`, join(home.path, "foyer.db")];
  symlinkSync("foyer.db-shm", join(home.path, "link"));
  for (const path of ["foyer.db", owner, "link"])
    await expect(api.drafts.addProjectFile("shop", path)).rejects.toThrow("Foyer's own database or locks");
  await expect(api.chats.import(database)).rejects.toThrow("Foyer's own database or locks");
  await expect(api.servers.findInFile(database)).rejects.toThrow("Foyer's own database or locks");
  expect((await api.drafts.addProjectFile("shop", "projects.json")).name).toBe("projects.json");
});

test("no path leads out of the folder, and what is not a file of a usable size is refused", async () => {
  const around = folderWith(filled("shop/src/a.ts", "shop/huge", "shop-keys/key"));
  const folder = join(around, "shop");
  symlinkSync(join(around, "shop-keys"), join(folder, "link"));
  truncateSync(join(folder, "huge"), 2 ** 30);
  const { drafts } = projectAt(folder).open().api;
  for (const path of ["../shop-keys/key", join(around, "shop-keys/key"), "link/key"])
    await expect(drafts.addProjectFile("shop", path)).rejects.toThrow("leads out of the project's folder");
  await expect(drafts.addProjectFile("shop", "src")).rejects.toThrow("Cannot attach src: it is not a file.");
  await expect(drafts.addProjectFile("shop", "none")).rejects.toThrow("has no such file");
  await expect(drafts.addProjectFile("shop", "huge")).rejects.toThrow("larger than the limit of 64 MiB");
});
