import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { callByHand, foyer, oddServer, openHost, scratchHome, scriptedModel } from "../../../e2e/support/host.ts";
import { numbersIn, numberTexts, scaled } from "../../../e2e/support/numbers.ts";
import { textOf } from "../../../e2e/support/scripted-model.ts";
import { fingerprint, fingerprintOnce } from "../base/fingerprint.ts";

const ID = "1834567890123456789";
const NEIGHBOUR = "1834567890123456790";
const answering = (result: string) => ({ raw: `{"jsonrpc":"2.0","id":$ID,"result":${result}}` });

async function converse(script, quirks = {}) {
  const home = scratchHome();
  home.setServers({ odd: oddServer(quirks) });
  const model = await scriptedModel(home, script);
  const host = openHost(home, { allowed: ["odd"] });
  const { id } = await host.api.chats.send({ chatId: null, text: "Go", attachments: [] });
  await host.api.chats.paused(id);
  return { home, host, model, chatId: id };
}

test("any number survives arguments, the server, its result, the model, the audit, an export and an import", async () => {
  const texts = await fc.sample(numberTexts, { seed: 12, numRuns: 200 });
  const call = { name: "odd__reply", arguments: `{"mirror":true,"numbers":[${texts}]}` };
  const { home, host, model, chatId } = await converse([{ calls: [call] }, { text: "Done." }]);
  const exported = (await foyer(home, ["export", chatId, "--json"])).stdout;
  home.write("chat.json", exported);
  const imported = (await foyer(home, ["import-chat", join(home.path, "chat.json"), "--json"])).json;
  const [copy] = host.store.calls.ofChat(imported.id);
  const paths = {
    result: model.results()[0],
    history: model.requests[1].messages.at(-2).tool_calls[0].function.arguments,
    audit: (await foyer(home, ["audit", "--json"])).stdout,
    exported,
    markdown: (await foyer(home, ["export", chatId])).stdout,
    importedArguments: JSON.stringify(copy.arguments),
    importedResult: host.store.contents.json(copy.result.id),
  };
  for (const [path, json] of Object.entries(paths)) expect(numbersIn(json), path).toEqual(texts.map(scaled));
});

test.each([
  ["structured content", (rows) => `{"structuredContent":${rows}}`],
  ["text", (rows) => JSON.stringify({ content: [{ type: "text", text: rows }] })],
])("a query of %s tells an id from its neighbour", async (_, resultOf) => {
  const rows = `{"rows":[{"id":${NEIGHBOUR},"n":"b"},{"id":${ID},"n":"a"}],"padding":"${"x".repeat(40_000)}"}`;
  const { model } = await converse(({ messages }, step) => {
    const [, id] = /id: "(\w+)"/.exec(textOf(messages.at(-1))) ?? [];
    const queries = [`rows[?id==${ID}].n`, `rows[?id>${ID}].id`];
    const reads = queries.map((query) => ({ name: "read_result", arguments: { id, query } }));
    return [{ calls: [{ name: "odd__reply", arguments: answering(resultOf(rows)) }] }, { calls: reads }, { text: "." }][
      step
    ];
  });
  expect(model.results().slice(1)).toEqual([
    '[Values found: 1]\n"a"\n[The end.]',
    `[Values found: 1]\n${NEIGHBOUR}\n[The end.]`,
  ]);
});

const SCHEMA = `{"type":"object","properties":{"id":{"type":"integer","enum":[${ID}],"maximum":9223372036854775807}}}`;
const rawTools = `{"tools":[{"name":"get","description":"","inputSchema":${SCHEMA}}],"ttlMs":9223372036854775807}`;

test("an integer argument takes a long id, and not its neighbour", async () => {
  const calls = [ID, NEIGHBOUR].map((id) => ({ name: "odd__get", arguments: `{"mirror":true,"id":${id}}` }));
  const { model } = await converse([{ calls }, { text: "Done." }], { rawTools });
  expect(model.results()[0]).toContain(`"id":${ID}`);
  expect(model.results()[1]).toContain(`must be equal to one of the allowed values: [${ID}]`);
});

test("a tool with a long number in its schema keeps the fingerprint that homes hold for it", async () => {
  const { host } = await converse([{ text: "Done." }], { rawTools });
  const connection = host.servers.get("odd");
  const [stored] = JSON.parse(rawTools).tools;
  expect(JSON.stringify(connection.tools[0])).toContain(ID);
  expect(fingerprintOnce(connection.tools[0])).toBe(fingerprint(stored));
  expect(connection.fingerprintOf(connection.tools[0])).toBe(connection.fingerprintOf(stored));
});

test("a server's request with a long id is answered under that id", async () => {
  const home = scratchHome();
  home.setServers({ odd: oddServer() });
  const host = openHost(home);
  const ping = `{"jsonrpc":"2.0","id":${ID},"method":"ping"}`;
  await callByHand(host, "odd", "reply", { raw: `${ping}\n${answering("{}").raw}` });
  const answers = () =>
    host.servers
      .get("odd")
      .log.after(0)
      .filter(({ kind }) => kind === "sent");
  await expect.poll(() => answers().map(({ text }) => text)).toContainEqual(expect.stringContaining(`"id":${ID}`));
});
