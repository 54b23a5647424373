import * as fc from "fast-check";
import { expect, test } from "vitest";
import { isProposedRead, readingOf } from "./reads.ts";

const tool = (name, properties = {}, more = {}) => ({
  name,
  description: "",
  inputSchema: { type: "object", properties },
  ...more,
});
const claiming = (readOnlyHint) => ({ annotations: { readOnlyHint } });
const proposed = (...given) => isProposedRead(tool(...given), false);
const words = (text) => text.trim().split(/\s+/);

test("a name reads by its verb, in any casing and after any prefix", () => {
  const names = words(`
    read_file git_status git_log git_diff_staged API-get-user getUserByID GET_ISSUE jira.search mcp_shop_listOrders
    package_show get_commit list_pull_requests get_workflow_run list_and_count`);
  expect(names.filter((name) => !proposed(name))).toEqual([]);
});

test("a name with a changing verb, or with none that is known, is a change", () => {
  const names = words(`
    get_or_create getOrCreateUser search_and_replace read_and_archive list_add find_replace mark_read mark_as_read
    add_to_list API-post-search git_fetch git_commit git_branch log_event escalate_status rotate_logs frobnicate 删除`);
  expect(names.filter((name) => proposed(name))).toEqual([]);
});

test("a noun reads only when the description opens with a reading verb", () => {
  expect(proposed("directory_tree", {}, { description: "Gets a tree of files." })).toBe(true);
  expect(proposed("directory_tree", {}, { description: "Rebuilds the tree." })).toBe(false);
});

test("a claim either way overrules the name", () => {
  expect([proposed("frobnicate", {}, claiming(true)), proposed("get_issue", {}, claiming(false))]).toEqual([
    true,
    false,
  ]);
  expect(proposed("frobnicate", {}, claiming("true"))).toBe(false);
});

test("an argument that writes or clears makes a change of a reading name", () => {
  for (const name of ["savePath", "output_file", "clear", "markAsRead", "create_if_missing"])
    expect(proposed("get_mail", { [name]: {} }), name).toBe(false);
});

test("a URL at any depth is never proposed, whatever is claimed", async () => {
  const url = fc.constantFrom(
    { baseURL: {} },
    { image_urls: { type: "array" } },
    { source: { format: "uri" } },
    { source: { description: "A path or a URL" } },
    { source: { description: "Such as https://example.com" } },
  );
  const wrap = fc.constantFrom(
    (properties) => ({ options: { properties } }),
    (properties) => ({ sources: { items: { properties } } }),
    (properties) => ({ either: { anyOf: [{ type: "null" }, { properties }] } }),
  );
  await fc.assert(
    fc.property(url, fc.array(wrap, { maxLength: 6 }), (inner, wraps) => {
      const found = tool(
        "get_page",
        wraps.reduce((properties, around) => around(properties), inner),
        claiming(true),
      );
      expect([readingOf(found), isProposedRead(found, false)]).toEqual([{ onlyReads: true, takes: "url" }, false]);
    }),
    { seed: 14 },
  );
  expect(proposed("get_page", { source: {} }, { description: "Args:\n  source: The page's URL" })).toBe(false);
  expect(proposed("get_page", { id: {} }, { description: "Returns the page's URL" })).toBe(true);
});

test("a command, code or SQL is proposed only under a claim", () => {
  const takingCode = [
    ["read_query", { query: {} }],
    ["get_rows", { sql: {} }],
    ["get_rows", { text: { description: "The SQL to run" } }],
    ["get_output", { options: { properties: { command: {} } } }],
    ["show_result", { code: {} }],
  ];
  for (const [name, properties] of takingCode)
    expect([proposed(name, properties), proposed(name, properties, claiming(true))], name).toEqual([false, true]);
  expect(proposed("search_issues", { query: {}, country_code: {}, statement_type: {} })).toBe(true);
});

test("nothing of a production server is proposed", () => {
  expect(isProposedRead(tool("get_issue", {}, claiming(true)), true)).toBe(false);
});
