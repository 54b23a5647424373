import { lstatSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { openHost, scratchHome } from "../../../e2e/support/host.ts";
import { joinCommandLine, splitCommandLine } from "./command-line.ts";
import { ConfigFile } from "./config-file.ts";
import { serversJsonSchema, settingsJsonSchema } from "./json-schemas.ts";
import { checkServers, removalEdits, sampleEdits, switchEdits } from "./server-edits.ts";
import { allowsTool } from "./server-entry.ts";
import { parseServers } from "./servers-file.ts";

const CLEAN = JSON.stringify(
  { mcpServers: { café: { command: "npx", args: ["-y", "naïve"], timeoutSeconds: 30 } } },
  null,
  2,
);
const entries = ({ servers }: ReturnType<typeof parseServers>) =>
  servers.map(({ name, parsed }) => ({ name, ...parsed }));
const entryOf = (raw: object) => entries(parseServers(JSON.stringify({ mcpServers: { it: raw } })))[0];

function fileWith(content: string | Buffer) {
  const home = scratchHome();
  home.write("servers.json", content);
  return Object.assign(new ConfigFile(join(home.path, "servers.json"), parseServers), { home });
}

test.each([
  ["a byte-order mark and CRLF", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`],
  ["UTF-16, as from PowerShell", Buffer.from(`\ufeff${CLEAN}`, "utf16le")],
  ["big-endian UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le").swap16()],
  ["comments and trailing commas", `// Mine\n${CLEAN.replace('"naïve"', '"naïve", /* last */').replace("30", "30,")}`],
  ["quoted numbers and booleans, and nulls", CLEAN.replace("30", '"30", "disabled": "false", "env": null')],
  ["no object around the entries", JSON.stringify(JSON.parse(CLEAN).mcpServers)],
  ["another host's key", CLEAN.replace("mcpServers", "context_servers")],
])("a file with %s reads as the clean one", (_name, content) => {
  const file = fileWith(content);
  expect(file.problem).toBeNull();
  expect(entries(file.value)).toEqual([
    { name: "café", entry: expect.objectContaining({ args: ["-y", "naïve"], timeoutSeconds: 30, disabled: false }) },
  ]);
  expect(entries(file.value)).toEqual(entries(parseServers(CLEAN)));
});

test.each([
  ["a legacy code page", Buffer.from(CLEAN, "latin1"), /not UTF-8/],
  ["curly quotes", CLEAN.replace('"npx"', "“npx”"), /line 4, column 18.*straight double quotes/],
  ["a Markdown fence", `\`\`\`json\n${CLEAN}\n\`\`\``, /line 1, column 1.*Remove the ```/],
  ["an array of servers", '{"mcpServers": []}', /must be an object of named servers/],
  ["a misspelt key", CLEAN.replace("mcpServers", "mcpservers"), /line 2.*"mcpservers" are not read/],
  ["a missing letter", CLEAN.replace("mcpServers", "mcpSevers"), /Write "mcpServers"/],
  ["absurd nesting", `{"a":${"[".repeat(200_000)}`, /nested too deeply/],
])("a file with %s is refused with its cause, and never written to", (_name, content, cause) => {
  const file = fileWith(content);
  expect(() => file.edit(sampleEdits)).toThrow(cause);
  expect(file.home.read("servers.json")).toBe(content.toString());
});

test("numbers and booleans in args and env are text, exactly as written", () => {
  const [{ parsed }] = parseServers(
    '{"servers":{"a":{"command":"x","args":[1.10,1e3,true],"env":{"ID":12345678901234567890}}}}',
  ).servers;
  expect(parsed).toMatchObject({ entry: { args: ["1.10", "1e3", "true"], env: { ID: "12345678901234567890" } } });
});

test.each([
  [{ serverUrl: "http://a" }, { url: "http://a" }],
  [
    { httpUrl: "http://a", timeout: 3_000, excludeTools: ["rm"] },
    { url: "http://a", timeoutSeconds: 3, disabledTools: ["rm"] },
  ],
  [
    { url: "http://a", type: "streamableHttp", timeout: 600 },
    { type: "http", timeoutSeconds: 600 },
  ],
  [
    { url: "http://a", type: "streamable-http", isActive: false },
    { type: "http", disabled: true },
  ],
  [
    { type: "local", command: ["a", "b"], environment: { C: "d" }, enabled: false },
    { command: "a", args: ["b"], env: { C: "d" }, disabled: true },
  ],
  [
    { command: { path: "a", args: ["b"] }, active: false },
    { command: "a", args: ["b"], disabled: true },
  ],
])("another host's %j is understood", (raw, entry) => {
  expect(entryOf(raw)).toMatchObject({ entry });
});

test("lists of tools take wildcards, and a switch does not pretend to overrule one", () => {
  const raw = { command: "a", disabledTools: ["*_delete", "a.c"], enabledTools: ["issue_*", "abc"] };
  const allowed = ["issue_get", "issue_delete", "abc", "other"].filter((tool) => allowsTool(entryOf(raw).entry, tool));
  expect(allowed).toEqual(["issue_get", "abc"]);
  const file = parseServers(JSON.stringify({ mcpServers: { it: raw } }));
  expect(() => switchEdits(file, "it", "issue_delete", true)).toThrow('"*_delete" in "disabledTools"');
});

test("a bad or repeated entry fails alone, and the editor is told where", () => {
  const text = '{"mcpServers":{"good":{"command":"a"},"bad":7,"twice":{"command":"a"},"twice":{"command":"b"}}}';
  expect(entries(parseServers(text)).map((it) => "entry" in it)).toEqual([true, false, false]);
  expect(checkServers(text)[0]).toEqual({
    offset: text.indexOf("7"),
    severity: "warning",
    message: expect.stringContaining("bad:"),
  });
  expect(checkServers("{,")[0]).toMatchObject({ offset: 1, severity: "error" });
});

test("edits keep comments, unknown keys, line endings and a symbolic link", () => {
  const home = scratchHome();
  mkdirSync(join(home.path, "dotfiles"));
  const lines = [
    "{",
    "\t// Work",
    '\t"theme": "dark",',
    '\t"servers": {',
    "\t\t// The tracker",
    '\t\t"tracker": {',
    '\t\t\t"command": "a", // pinned',
    '\t\t\t"enabled": false',
    "\t\t},",
    "\t\t// Spare",
    '\t\t"spare": { "command": "b" }',
    "\t}",
    "}",
  ];
  home.write("dotfiles/mcp.json", lines.join("\r\n"));
  symlinkSync("dotfiles/mcp.json", join(home.path, "servers.json"));
  const file = openHost(home).files.servers;
  file.edit((it) => switchEdits(it, "tracker", null, true));
  file.edit((it) => switchEdits(it, "tracker", "rm", false));
  file.edit(sampleEdits);
  file.edit(sampleEdits);
  file.edit((it) => removalEdits(it, "orders"));

  expect(file.value.servers.map(({ name }) => name)).toEqual(["tracker", "spare", "sample-tracker", "logs"]);
  expect(file.value.servers[0].parsed).toMatchObject({ entry: { disabled: false, disabledTools: ["rm"] } });
  expect(home.read("dotfiles/mcp.json")).toMatch(/\/\/ Work.*"theme".*\/\/ The tracker.*\/\/ pinned.*\/\/ Spare/s);
  expect(home.read("dotfiles/mcp.json")).not.toMatch(/[^\r]\n/);
  expect(lstatSync(file.path).isSymbolicLink()).toBe(true);

  file.edit((it) => removalEdits(it, "tracker"));
  expect(home.read("dotfiles/mcp.json")).toContain("// Spare");
});

test("a whole command line is split as a README means it", async () => {
  expect(splitCommandLine('A=1 C:\\bin\\x.exe --dir "a b" \\\n $HOME ${B:-c d}')).toEqual({
    command: "C:\\bin\\x.exe",
    args: ["--dir", "a b", "$HOME", "${B:-c d}"],
    env: { A: "1" },
  });
  const words = fc.array(fc.stringMatching(/^[a-z $"/-]{0,8}$/));
  await fc.assert(
    fc.property(words, (args) => void expect(splitCommandLine(joinCommandLine(["run", ...args])).args).toEqual(args)),
    { seed: 2 },
  );
});

test("the JSON Schemas in config/ are those of the code", async () => {
  await expect(`${JSON.stringify(serversJsonSchema(), null, 2)}\n`).toMatchFileSnapshot(
    "../../../config/servers.schema.json",
  );
  await expect(`${JSON.stringify(settingsJsonSchema(), null, 2)}\n`).toMatchFileSnapshot(
    "../../../config/settings.schema.json",
  );
});

test.each([
  ["arg", ["x"], "args"],
  ["envs", {}, "env"],
  ["disabeld", true, "disabled"],
  ["sandbux", {}, "sandbox"],
  ["DisabledTools", ["x"], "disabledTools"],
])("the misspelt key %s is remarked on, and its entry stays usable", (key, value, meant) => {
  const warning = `"${key}" is not read. Did you mean "${meant}"?`;
  const raw = { command: "x", [key]: value };
  expect(entryOf(raw)).toMatchObject({ entry: { command: "x" }, warnings: [warning] });
  expect(checkServers(JSON.stringify({ it: raw }))).toMatchObject([{ message: `it: ${warning}` }]);
});

test("other hosts' keys pass without remark", () => {
  const raw = { command: "x", enabled: true, disabled_tools: [], autoApprove: [], timeout: 60, description: "Notes" };
  expect(entryOf(raw)).not.toHaveProperty("warnings");
});
