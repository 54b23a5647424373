// Usage: requests.ts FOLDER. Runs a catalogue as real servers, and measures what a model's endpoint is sent.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { Toolbox, toModelTool } from "../../electron/core/context/toolbox.ts";
import { serverOf } from "../../shared/call.ts";
import { isJsonObject, type Json, type JsonObject } from "../../shared/json.ts";
import { createHost } from "../support/core.ts";
import { type ChatRequest, resultsIn, type Step, startScriptedModel } from "../support/scripted-model.ts";
import { stagedServer } from "../support/staged.ts";
import { readCatalogue } from "./corpus.ts";
import { report } from "./report.ts";

const [LARGE, SMALL] = [128_000, 16_000];

/** The least that fits a schema, as far as its common keywords go. */
function exampleOf(schema: Json | undefined, root: JsonObject): Json {
  if (!isJsonObject(schema)) return "x";
  const [branch] = [schema.anyOf ?? schema.oneOf ?? schema.allOf ?? []].flat();
  if (typeof schema.$ref === "string")
    return exampleOf(
      schema.$ref
        .split("/")
        .slice(1)
        .reduce<Json | undefined>((it, key) => (it as JsonObject)[key], root),
      root,
    );
  if (schema.const !== undefined || Array.isArray(schema.enum))
    return schema.const ?? (schema.enum as Json[])[0] ?? null;
  if (branch && !schema.properties) return exampleOf(branch, root);
  if (typeof schema.pattern === "string") return schema.pattern.replace(/^\^|\$$/g, "").replace(/\\d\+?/g, "1");
  const [type] = [schema.type ?? (schema.properties ? "object" : "string")].flat();
  if (type === "array")
    return Array.from({ length: Number(schema.minItems ?? 0) }, () => exampleOf(schema.items, root));
  if (type === "number" || type === "integer") return schema.minimum ?? 1;
  if (type === "boolean") return true;
  if (type !== "object")
    return schema.format === "uri" ? "https://example.test/" : "x".padEnd(Number(schema.minLength ?? 0), "x");
  const required = (schema.required ?? []) as string[];
  return Object.fromEntries(required.map((name) => [name, exampleOf((schema.properties as JsonObject)?.[name], root)]));
}

function tokensIn({ messages, tools }: Pick<ChatRequest, "messages" | "tools">): number {
  return countTokens(JSON.stringify({ messages, tools }));
}

const { tools } = Toolbox.of(readCatalogue(process.argv[2] ?? ""));
const home = mkdtempSync(join(tmpdir(), "foyer-bench-"));
const servers = [...Map.groupBy(tools, ({ server }) => server)].map(([name, own]) => ({
  name,
  ...stagedServer(home, name, { tools: own.map(({ definition }) => definition) }),
}));
writeFileSync(
  join(home, "servers.json"),
  JSON.stringify({ mcpServers: Object.fromEntries(servers.map(({ name, entry }) => [name, entry])) }),
);
const steps: Step[] = [];
const model = await startScriptedModel((request) => (request.tools && steps.shift()) || { text: "Done." });
const provider = (contextWindow: number): object => ({ ...model.settings.providers.scripted, contextWindow });
writeFileSync(
  join(home, "settings.json"),
  JSON.stringify({ stepLimit: 10_000, providers: { large: provider(LARGE), small: provider(SMALL) } }),
);
const host = createHost({ home, frontEnd: "command", allowed: ["*"], openLink: async () => {} });

async function turn(provider: string): Promise<ChatRequest[]> {
  const { id } = await host.api.chats.send({
    chatId: null,
    text: "Hello",
    attachments: [],
    model: `${provider}/test`,
  });
  await host.api.chats.paused(id);
  const { status, error } = host.store.chats.get(id);
  if (status !== "done") throw new Error(`The turn ended as ${status}. ${error?.message ?? ""}`);
  return model.requests.splice(0);
}

try {
  await host.servers.connectAll();
  const [large] = (await turn("large")).map(tokensIn) as [number];
  const definitions = tools
    .map(toModelTool)
    .map(({ inputSchema, ...tool }) => ({ type: "function" as const, function: { ...tool, parameters: inputSchema } }));
  const all = tokensIn({ messages: [], tools: definitions });
  const saved = 1 - large / all;
  report(
    `First request, ${tools.length} tools, 128k window`,
    `${large} tokens, ${(100 * saved).toFixed(1)}% less than all definitions (${all})`,
    { text: "95% or more", holds: saved >= 0.95 },
  );

  for (const {
    name,
    definition: { inputSchema },
  } of tools) {
    steps.push(
      { calls: [{ name: "search_tools", arguments: { query: name } }] },
      { calls: [{ name: "call_tool", arguments: { name, arguments: exampleOf(inputSchema, inputSchema) } }] },
    );
  }
  const requests = await turn("small");
  const sizes = requests.map(tokensIn);
  const [first = Number.NaN] = sizes;
  report("First request, 16k window", `${first} tokens, ${((100 * first) / SMALL).toFixed(0)}% of it`, {
    text: "under 25%",
    holds: first < SMALL / 4,
  });
  const lastWords = requests.flatMap((request) => resultsIn(request).slice(-1));
  const found = tools.filter(({ name }) => lastWords.some((text) => text.startsWith(`{"name":"${name}"`))).length;
  const called = servers.flatMap(({ received }) => received()).length;
  report("Tools found by name, and calls that reached their server", `${found} and ${called}`, {
    text: "all",
    holds: found === tools.length && called === tools.length,
  });
  for (const { target, tool, problem } of host.store.calls
    .audit({ search: "failed" })
    .map(({ id }) => host.store.calls.get(id)))
    if (problem) console.log(`  ${serverOf({ target })}/${tool}: ${problem.message}`);
  report(`Largest of those ${sizes.length} requests`, `${Math.max(...sizes)} tokens`, {
    text: "within the window",
    holds: Math.max(...sizes) <= SMALL,
  });
} finally {
  await host.close();
  await model.close();
  rmSync(home, { recursive: true, force: true });
}
