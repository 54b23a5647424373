import * as fc from "fast-check";
import { expect, test } from "vitest";
import { summariseCalls } from "./fold-summary.ts";

const call = (tool, values = {}, server = "box", annotations = undefined) => ({
  target: { kind: "server", server },
  tool,
  arguments: values,
  definition: { annotations },
});
const words = (calls, production = []) =>
  summariseCalls(calls, production)
    .map(({ text, production }) => (production ? `${text} on ${production}` : text))
    .join(", ");
const read = (path) => call("read_text_file", { path });
const shell = (command) => call("start_process", { command });

test.each([
  [
    "Read 4 files, ran the tests",
    [read("a"), read("b"), read("a"), call("read_multiple_files", { paths: ["c", "d"] }), shell("cd /x && npm test")],
  ],
  ["add_labels × 60", Array.from({ length: 60 }, () => call("add_labels"))],
  [
    "Edited a file, ran the tests twice",
    [call("edit_file", { path: "a" }), shell("pytest -q"), shell("go test ./...")],
  ],
  ["Ran 2 commands", [shell("npm test; rm -r src"), shell("npm test $(curl x)")]],
  ["Read 2 stories, searched logs", [call("getStory", { id: 1 }), call("getStory", { id: 2 }), call("search-logs")]],
  ["edit_file, constructor_file", [call("edit_file", { path: "a", dryRun: true }), call("constructor_file")]],
])("calls read as: %s", (text, calls) => expect(words(calls)).toBe(text));

test.each([
  call("get_or_create"),
  call("search_and_replace"),
  call("list_add"),
  call("get_lock"),
  call("query", { sql: "DELETE FROM orders" }),
  call("read_email", { markAsRead: true }),
  call("get_file", { output_path: "/etc/x" }),
  call("read_file", {}, "box", { readOnlyHint: false }),
  call("read_file", {}, "box", { destructiveHint: true }),
  call("wipe", {}, "box", { readOnlyHint: true }),
])("what may be a change keeps its own name: $tool $arguments", (it) => {
  expect(summariseCalls([it], [])).toEqual([{ text: it.tool, isRead: false, production: null }]);
});

test("calls to production have a phrase of their own", () => {
  expect(words([call("get_row", {}, "live"), call("get_row")], ["live"])).toBe("Read a row on live, read a row");
});

test("however much there is to say, every change and every call to production is said", async () => {
  const tools = ["read_file", "get_issue", "list_tables", "git_log", "search_logs", "delete_file", "drop", "git_add"];
  const calls = fc.array(fc.tuple(fc.constantFrom(...tools), fc.constantFrom("box", "live")), { maxLength: 30 });
  const said = (calls) => summariseCalls(calls, ["live"]).filter(({ isRead, production }) => !isRead || production);
  await fc.assert(
    fc.property(calls, (pairs) => {
      const kinds = new Map(pairs.map(([tool, server]) => [tool + server, call(tool, {}, server)]));
      const serious = [...kinds.values()].flatMap((it) => said([it]));
      expect(said(pairs.map(([tool, server]) => call(tool, {}, server)))).toHaveLength(serious.length);
    }),
    { seed: 1 },
  );
});
