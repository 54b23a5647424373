import { expect, test } from "vitest";
import { foyer, scratchHome, scriptedModel } from "../../../e2e/support/host.ts";
import { stagedServer } from "../../../e2e/support/staged.ts";
import { ruleWarnings } from "./rule-warnings.ts";

const text = { type: "string" };
const inputSchema = {
  type: "object",
  properties: {
    version: text,
    "db.name": text,
    env: { anyOf: [{ enum: ["production", "dev"] }, { type: "null" }] },
    files: { type: "array", items: { $ref: "#/$defs/file" } },
    headers: { type: "object", additionalProperties: text },
  },
  $defs: { file: { type: "object", properties: { path: text, parent: { $ref: "#/$defs/file" } } } },
};
const SERVERS = [
  { name: "git", allTools: [{ name: "deploy", inputSchema }] },
  { name: "offline", allTools: [] },
];
const deny = { action: "deny", server: "git", tool: "deploy" };

test.each([
  [{ server: "gti" }, 'There is no server "gti".'],
  [{ server: "db-*" }, 'There is no server "db-*".'],
  [{ tool: "deplyo*" }, 'The server lists no tool "deplyo*".'],
  [{ when: { verison: { equals: "1" } } }, 'The tool lists no argument "verison".'],
  [{ tool: "*", when: { "files.name": { equals: "a" } } }, 'The tool lists no argument "files.name".'],
  [{ when: { "version.major": { equals: "1" } } }, 'The tool lists no argument "version.major".'],
  [{ when: { version: { equals: 1.1 } } }, '"version" is text, but 1.1 is a number. Write it in quotes.'],
  [{ when: { env: { oneOf: ["dev", "prod"] } } }, 'The tool lists no value "prod" for "env".'],
  [{ when: { "files.path": { under: "/a/*" } } }, expect.stringContaining("without a wildcard")],
  [{ when: { "files.path": { under: "/a " } } }, expect.stringContaining("with a space")],
  [{ action: "allow", when: { "db.name": { equals: "a" } } }, expect.stringContaining("has a dot in its own name")],
  [{ when: { "db.name": { equals: "a" }, "files.parent.path": { under: "${userHome}/My Files" } } }],
  [{ when: { "headers.x-team": { equals: "a" }, env: { equals: "dev" } } }],
  [{ server: "offline", tool: "anything" }],
  [{ server: "*", tool: "anything" }],
])("a rule with %j is flagged: %s", (fields, ...messages) => {
  const warnings = ruleWarnings({ rules: [{ ...deny, ...fields }], flows: [] }, SERVERS);
  expect(warnings.map(({ message }) => message)).toEqual(messages);
});

test("the command line names a misspelt rule in a first run, in trust and in its check", async () => {
  const home = scratchHome();
  home.setServers({ git: stagedServer(home.path, "git", { tools: [{ name: "deploy" }] }).entry });
  const flows = [{ from: "@attachments", to: "wiki" }];
  home.write("rules.json", { rules: [{ ...deny, tool: "deplyo" }], flows });
  await scriptedModel(home, () => ({ text: "Done." }));
  const message = 'The server lists no tool "deplyo".';
  const line = `Check the rule \`deny git/deplyo\`. ${message}\n`;

  expect(await foyer(home, ["run", "Go", "--json"])).toMatchObject({ code: 0, stderr: line });
  const listed = await foyer(home, ["trust", "--json"]);
  expect([listed.code, listed.json, listed.stderr]).toEqual([0, [], expect.stringContaining(line)]);
  const checked = await foyer(home, ["trust", "--check", "--json"]);
  expect([checked.code, ...checked.json]).toEqual([
    1,
    { rule: "deny git/deplyo", action: "deny", message },
    { rule: "let wiki receive from attached files", action: "flow", message: 'There is no server "wiki".' },
  ]);
});
