import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { scratchHome } from "../e2e/support/host.ts";
import { furnish } from "../e2e/support/sandbox.ts";
import { changedTests } from "./changed-tests.js";

test("a change chooses the tests beside it or above it, and a changed test only itself", () => {
  const { path, write } = scratchHome();
  const git = (line) => execFileSync("git", line.split(" "), { cwd: path, stdio: "pipe" });
  furnish(path, ["a/one.ts", "a/one.test.ts", "a/b/two.test.ts", "a/b/three.test.tsx", "a/c/four.ts", "README.md"]);
  git("init");
  git("add .");
  git("-c user.name=test -c user.email=test@test.invalid -c commit.gpgsign=false commit --message=First");
  write("README.md", "Edited");
  expect(changedTests("HEAD", path)).toEqual([]);
  write("a/c/four.ts", "Edited");
  write("a/b/two.test.ts", "Edited");
  expect(changedTests("HEAD", path)).toEqual(["a/b/two.test.ts", "a/one.test.ts"]);
  write("a/b/née.ts", "New");
  expect(changedTests("HEAD", path)).toContain("a/b/three.test.tsx");
  expect(() => changedTests("no-such-branch", path)).toThrow("no-such-branch");
});
