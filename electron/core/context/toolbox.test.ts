import { expect, test } from "vitest";
import { Toolbox } from "./toolbox.ts";

const tool = (server, name, description = "") => ({ server, definition: { name, description, inputSchema: {} } });
const toolbox = Toolbox.of([
  tool("github", "listPullRequests"),
  tool("github", "list"),
  tool("hackernews", "top"),
  tool("files", "remove_dir"),
  tool("rail", "tickets", "查询火车票余票信息"),
  tool("my server", "getHTTPStatus"),
]);

test.each([
  ["listing a pull request", "github__listPullRequests"],
  ["list", "github__list"],
  ["Hacker News", "hackernews__top"],
  ["delete a folder", "files__remove_dir"],
  ["买火车票", "rail__tickets"],
  ["http status", "my_server__getHTTPStatus"],
  ["my server__getHTTPStatus", "my_server__getHTTPStatus"],
])("%j finds %s first", (query, name) => {
  expect(toolbox.search(query)[0].name).toBe(name);
});

test("definitions that do not fit are offered by name, and no match is said", () => {
  expect(toolbox.describe("list", 200)).toMatch(
    /^\{"name":"github__list".*\}\nSearch by name .*: github__listPullRequests$/,
  );
  expect(toolbox.describe("the", 200)).toMatch(/^No tool matches/);
});
