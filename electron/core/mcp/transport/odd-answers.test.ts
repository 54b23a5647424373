import { expect, test } from "vitest";
import { remoteServer } from "../../../../e2e/fixtures/remote.ts";
import { callByHand, oddServer, openHost, scratchHome } from "../../../../e2e/support/host.ts";
import { readCalls } from "../../../../e2e/support/servers.ts";

function setUp(quirks = {}) {
  const home = scratchHome();
  home.setServers({ box: oddServer(quirks, home.log) });
  const host = openHost(home);
  const reply = async (args: object) => {
    const call = await callByHand(host, "box", "reply", args);
    return { ...call, ...(call.result && host.store.contents.get(call.result.id)) };
  };
  return { home, host, reply };
}

const OK = '{"content":[{"type":"text","text":"ok NaN"}]}';
const stray = (code: number) => `{"jsonrpc":"2.0","id":null,"error":{"code":${code},"message":"Oops"}}`;

test("a reply is found on an untidy line", async () => {
  const { reply } = setUp();
  for (const raw of [
    `Working... {"result":${OK},"jsonrpc":"2.0","id":$ID}`,
    `[db] {"id": 1} done {"id": $ID, "jsonrpc": "2.0", "result": ${OK}}`,
    `\ufeff{"result":${OK},"jsonrpc":"2.0","id":$ID}`,
    `{"jsonrpc":"2.0","id":"$ID","result":${OK}}`,
    `{"id":$ID,"result":${OK}}`,
    `{"id":$ID,"level":"warn","error":"only a log"}\n{"jsonrpc":"2.0","id":$ID,"result":${OK}}`,
  ])
    expect([raw, (await reply({ raw })).text]).toEqual([raw, "ok NaN"]);
  const raw = '{"jsonrpc":"2.0","id":$ID,"result":{"structuredContent":{"a":NaN,"b":[-Infinity],"c":"\\"NaN"}}}';
  expect((await reply({ raw })).structured).toEqual({ a: "NaN", b: ["-Infinity"], c: '"NaN' });
});

test("a reply that cannot be used ends its call at once, with the cause", async () => {
  const { reply } = setUp({ scoldsNotifications: true });
  for (const [raw, status, cause] of [
    ['{"jsonrpc":"2.0","id":$ID,"result":{"content":None}}', "outcome_unknown", "not valid JSON"],
    [stray(-32700), "failed", "Oops (code -32700)"],
    [stray(-32603), "outcome_unknown", "names no request: Oops"],
  ])
    expect(await reply({ raw })).toMatchObject({ status, problem: { message: expect.stringContaining(cause) } });
});

test.each([
  ["2026-07-28", "application/json"],
  ["2026-07-28", "text/event-stream"],
  ["2025-11-25", "application/json"],
  ["2025-11-25", "text/event-stream"],
])("over HTTP on %s, odd answers in %s end as they do on a pipe", async (revision, type) => {
  const { url, count } = await remoteServer(revision, {
    "tools/call"({ id, params }, response) {
      const body = params.arguments.raw.replace("$ID", id);
      response.writeHead(200, { "content-type": type }).end(type.endsWith("json") ? body : `data: ${body}\n\n`);
    },
  });
  const home = scratchHome();
  home.setServers({ box: { url } });
  const host = openHost(home);
  const problem = (status: string, cause: string) => ({
    status,
    problem: { kind: "protocol_error", message: expect.stringContaining(cause) },
  });
  const cases = [
    ['{"jsonrpc":"2.0","id":$ID,"result":"3 rows"}', { status: "succeeded", text: "3 rows" }],
    ['{"jsonrpc":"2.0","id":$ID,"result":null}', { status: "succeeded" }],
    [`{"id":"$ID","result":${OK}}`, { text: "ok NaN" }],
    [`{"jsonrpc":"2.0","id":$ID,"result":${OK},"error":null,"took":NaN}`, { text: "ok NaN" }],
    ['{"jsonrpc":"2.0","id":$ID,"error":"Boom"}', problem("failed", "Boom")],
    [stray(-32700), problem("failed", "Oops")],
    ['{"jsonrpc":"2.0","id":$ID,"result":{"content":None}}', problem("outcome_unknown", "not valid JSON")],
  ];
  for (const [raw, ending] of cases) expect(await callByHand(host, "box", "write", { raw }), raw).toMatchObject(ending);
  expect([count("tools/call"), host.servers.get("box").status]).toEqual([cases.length, "ready"]);
});

test("a stream is resumed from its last event until it has answered, however its bytes are cut", async () => {
  let callId: number;
  const resumedFrom = [];
  const stream = (response) => response.writeHead(200, { "content-type": "text/event-stream" });
  const { url } = await remoteServer("2025-11-25", {
    "tools/call"({ id }, response) {
      callId = id;
      stream(response).end("retry: 1\nid: 7\ndata: \n\n");
    },
    GET(_, response) {
      const from = response.req.headers["last-event-id"];
      if (!from) return void response.writeHead(405).end();
      resumedFrom.push(from);
      stream(response);
      for (const byte of Buffer.from(`id: 8\r\ndata: {"id":${callId},\r\ndata: "result":"é😀"}\r\n\r\n`))
        response.write(Buffer.of(byte));
      response.end();
    },
  });
  const home = scratchHome();
  home.setServers({ box: { url } });
  const host = openHost(home);
  for (const _time of [1, 2]) expect((await callByHand(host, "box", "write")).text).toBe("é😀");
  expect(resumedFrom).toEqual(["7", "7"]);
});

test("an error without an id spares a call that runs beside its own", async () => {
  const { home, reply } = setUp();
  const held = reply({ hold: true });
  await expect.poll(() => readCalls(home.log)).toHaveLength(1);
  const refused = reply({ raw: stray(-32700) });
  await expect.poll(() => readCalls(home.log)).toHaveLength(2);
  await reply({ release: true });
  expect([(await held).status, (await refused).status]).toEqual(["succeeded", "outcome_unknown"]);
});

test("a result of the wrong shape is kept", async () => {
  const { reply } = setUp();
  const unknown = (raw: unknown) => ({ type: "unknown", raw });
  for (const [result, blocks] of [
    ["3 rows", [{ type: "text", text: "3 rows" }]],
    [0, [unknown(0)]],
    [
      [{ type: "text", text: "a" }, { id: 1 }],
      [{ type: "text", text: "a" }, unknown({ id: 1 })],
    ],
    [{ rows: [1], isError: false }, [unknown({ rows: [1] })]],
    [{ content: [], rows: [] }, [unknown({ rows: [] })]],
    [{ content: [] }, []],
  ])
    expect((await reply({ response: { result } })).blocks).toEqual(blocks);
});

test.each([{ serverInfo: { name: "odd" } }, { serverInfo: null, capabilities: null, instructions: null }])(
  "a server that greets with %j works",
  async (greeting) => {
    expect((await setUp({ greeting }).reply({})).status).toBe("succeeded");
  },
);

test("a key in an entry is masked in results, but a short password is not, since data may hold the same word", async () => {
  const home = scratchHome();
  const entry = oddServer();
  home.setServers({ box: { ...entry, env: { ...entry.env, API_KEY: "key-0123456789abcdef", PASSWORD: "postgres" } } });
  const response = { result: "postgres key-0123456789abcdef" };
  expect((await callByHand(openHost(home), "box", "reply", { response })).text).toBe("postgres [secret]");
});

test.each([200, 500])("an endless text answer with status %i is cut off, and ends that call", async (status) => {
  const { url } = await remoteServer("2025-11-25", {
    "tools/call"(_, response) {
      const more = () => response.write("x".repeat(2 ** 20));
      response.writeHead(status, { "content-type": "text/plain" }).on("drain", more);
      more();
    },
  });
  const home = scratchHome();
  home.setServers({ box: { url } });
  const { problem } = await callByHand(openHost(home), "box", "write");
  expect(problem.message).toMatch(status === 200 ? /text\/plain/ : /500/);
});
