import { expect, test } from "vitest";
import { sandboxWarning } from "./refusal.ts";

const confinement = { read: ["/u/notes"], write: ["/u/drafts"], closed: ["/u", "/u/drafts/foyer"] };
const warningFor = (text, hasFailed = true) => sandboxWarning(confinement, { text, hasFailed, printed: [] });

test.each([
  ["EROFS: read-only file system, open '/u/notes/a'", /likely.*for writing/],
  ["[Errno 2] No such file or directory: '/u/my diary'", /likely.*closed/],
  ["Parent directory does not exist: /u/drafts/foyer", /likely.*closed/],
  ["EPERM: operation not permitted, open '/u/notes/a'", /likely.*folders/],
  ["getaddrinfo EAI_AGAIN db.invalid", /likely.*hosts/],
])("the sandbox is the likely cause of: %s", (text, warning) => expect(warningFor(text)).toMatch(warning));

test.each([
  "ENOENT: no such file or directory, open '/u/notes/typo'",
  "EACCES: permission denied, open '/u/drafts/locked'",
  "permission denied for table orders",
  "Access denied - path outside allowed directories: /u/diary not in /u/notes",
  "Not found: https://tracker.invalid/u/7",
])("the sandbox is not blamed for: %s", (text) => expect(warningFor(text)).toBeUndefined());

test("a success is suspected only when it is a short complaint about a read-only file system", () => {
  expect(warningFor("touch: cannot touch 'a': Read-only file system", false)).toMatch(/likely/);
  expect(warningFor("12:00 connection refused", false)).toBeUndefined();
  expect(warningFor("12:00 EROFS\n".repeat(1_000), false)).toBeUndefined();
});
