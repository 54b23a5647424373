import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { foyer, scratchHome } from "../e2e/support/host.ts";

function setUp() {
  const home = scratchHome();
  const folder = join(home.path, "profile/compiled/foyer-command");
  async function list() {
    const { code, stderr } = await foyer(home, ["chats"], { env: { NODE_COMPILE_CACHE: "" } });
    expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  }
  const core = () =>
    join(
      folder,
      readdirSync(folder).find((name) => name.startsWith("core-")),
    );
  return { home, folder, list, core };
}

test("a command stores its code once, and removes that of other builds", async () => {
  const { folder, list, core } = setUp();
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "old-12345678.cjs"), "");
  await list();
  expect(existsSync(join(folder, "old-12345678.cjs"))).toBe(false);
  const storedAt = statSync(core()).mtimeMs;
  await list();
  expect(statSync(core()).mtimeMs).toBe(storedAt);
});

test("a damaged cache is not run, and is made again", async () => {
  const { list, core } = setUp();
  await list();
  const damaged = readFileSync(core()).fill(0xff, 1_000, 100_000);
  writeFileSync(core(), damaged);
  await list();
  expect(readFileSync(core()).equals(damaged)).toBe(false);
});

test("a command works where its cache cannot be written", async () => {
  const { home, list } = setUp();
  home.write("profile", "A file in the folder's place.");
  await list();
});
