import { homedir } from "node:os";
import { expect, test } from "vitest";
import { namedPaths } from "./named-paths.ts";

test.each([
  [{ path: "/w/a.txt", content: "/etc/hosts" }, ["/w/a.txt"]],
  [{ anything: "/w/x/../a b.txt" }, ["/w/a b.txt"]],
  [{ file_path: "~/a.txt" }, [`${homedir()}/a.txt`]],
  [{ uri: "file:///w/a%20b.txt" }, ["/w/a b.txt"]],
  [{ filePath: "Makefile" }, ["/root/Makefile", "/cwd/Makefile"]],
  [{ source: "a.txt", destination: "/w/b.txt" }, ["/root/a.txt", "/cwd/a.txt", "/w/b.txt"]],
  [{ from: "Makefile", to: "/w/old" }, ["/root/Makefile", "/cwd/Makefile", "/w/old"]],
  [{ repo_path: "/repo", files: ["a"] }, ["/repo", "/repo/a", "/root/a", "/cwd/a"]],
  [{ edits: [{ path: "/w/a", oldText: "// a" }, { target: { paths: ["/w/b", "/w/a"] } }] }, ["/w/a", "/w/b"]],
  [{ files: { "/w/a.txt": "/its/text" } }, ["/w/a.txt"]],
  [{ target: "main", title: "a.txt", uri: "https://example.com/a.txt", command: "/bin/rm a" }, []],
  [{ paths: ["", "/a\0b", "/a\nb", `/${"a".repeat(5_000)}`, "file://host/a", 7, null] }, []],
])("%j names %j", (values, paths) => {
  expect(namedPaths(values, ["/root", "/cwd"])).toEqual(paths);
});

test("it stops at the limit", () => {
  expect(namedPaths({ paths: ["/a", "/a", "/b", "/c"] }, [], 2)).toEqual(["/a", "/b"]);
});
