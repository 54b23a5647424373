// What the specification demands of a client in cases that neither SDK's server would bring about.
import { expect, onTestFinished, test, vi } from "vitest";
import { remoteServer, sendJson } from "../../../../e2e/fixtures/remote.ts";
import { callByHand, openHost, scratchHome } from "../../../../e2e/support/host.ts";
import { expandTemplate, readTemplates } from "../catalogue/items.ts";

const RELATED = { "io.modelcontextprotocol/related-task": { taskId: "t" } };
const event = (message: object) => `data: ${JSON.stringify({ jsonrpc: "2.0", ...message })}\n\n`;
const stream = (response) => response.writeHead(200, { "content-type": "text/event-stream" });

async function setUp(...server: Parameters<typeof remoteServer>) {
  const [home, remote] = [scratchHome(), await remoteServer(...server)];
  home.setServers({ box: { url: remote.url } });
  const host = openHost(home);
  return {
    ...remote,
    host,
    box: host.servers.get("box"),
    write: (args = {}) => callByHand(host, "box", "write", args),
  };
}

function taskServer(answers: object) {
  const tools = [{ name: "write", inputSchema: {}, execution: { taskSupport: "required" } }];
  const all = { "tools/list": () => ({ tools }), "tools/call": () => ({ task: { taskId: "t" } }), ...answers };
  return setUp("2025-11-25", all, { tasks: { cancel: {}, requests: { tools: { call: {} } } } });
}

test("a result of an unknown type, or that asks for nothing, is invalid, and its call is not sent again", async () => {
  const { write, count, box } = await setUp("2026-07-28", {
    "tools/call": ({ params }) => params.arguments,
    "resources/read": () => ({ resultType: "task", taskId: "t" }),
  });
  for (const resultType of ["deferred", "input_required", "task"]) {
    expect(await write({ resultType, inputRequests: {} })).toMatchObject({
      status: "outcome_unknown",
      problem: { kind: "protocol_error", message: expect.stringContaining(`"${resultType}"`) },
    });
  }
  expect(count("tools/call")).toBe(3);
  expect((await write({ content: [] })).status).toBe("succeeded");
  await expect(box.client.resourcesAndPrompts.readResource("x://a")).rejects.toThrow('"task"');
});

test("before 2026-07-28 a field named resultType is only data", async () => {
  const { write, count } = await setUp("2025-11-25", { "tools/call": ({ params }) => params.arguments });
  for (const resultType of ["vector", "input_required", "task"])
    expect((await write({ resultType, requestState: "a", taskId: "t" })).status).toBe("succeeded");
  expect(count("tools/call")).toBe(3);
});

test("tools that no notice covers are listed again once stale, and after a header mismatch", async () => {
  let listings = 0;
  const { host, box, write, count } = await setUp("2026-07-28", {
    "tools/list": () => ({
      tools: [{ name: "write", description: `v${++listings}`, inputSchema: {} }],
      ttlMs: 120_000,
    }),
    "tools/call": ({ id }, response) => sendJson(response, { id, error: { code: -32020, message: "No header" } }, 400),
  });
  await box.ready();
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  for (const version of ["v1", "v2", "v2"]) {
    vi.setSystemTime(Date.now() + 70_000);
    await host.servers.prepare(new AbortController().signal);
    await box.client.tools.listed();
    expect(box.tools[0].description).toBe(version);
  }
  expect((await write()).status).toBe("failed");
  await box.client.tools.listed();
  expect([box.tools[0].description, count("tools/call")]).toEqual(["v3", 1]);
});

test("a question that needs what Foyer did not declare is refused as invalid", async () => {
  let reply = Promise.withResolvers();
  const { write } = await setUp("2025-11-25", {
    POST: (message, response) => void reply.resolve(response.writeHead(202).end() && message),
    async "tools/call"({ id, params }, response) {
      reply = Promise.withResolvers();
      stream(response).write(event({ id: "q", ...params.arguments }));
      response.end(event({ id, result: { structuredContent: await reply.promise } }));
    },
  });
  const messages = [{ role: "user", content: { type: "text", text: "Hi" } }];
  for (const [method, params] of [
    ["elicitation/create", { mode: "voice", message: "?", requestedSchema: {} }],
    ["sampling/createMessage", { messages, tools: [] }],
    ["sampling/createMessage", { messages, toolChoice: { mode: "auto" } }],
  ])
    expect((await write({ method, params })).raw.structuredContent.error.code).toBe(-32602);
});

test("the answer to a 2025-11-25 task's question names the task, and a failure after it is a failure", async () => {
  const reply = Promise.withResolvers();
  let task = { status: "input_required", pollInterval: 1 };
  const { host, write } = await taskServer({
    POST: (message, response) => void reply.resolve(response.writeHead(202).end() && message),
    "tasks/get": () => task,
    async "tasks/result"({ id }, response) {
      stream(response);
      const params = { message: "?", requestedSchema: {}, _meta: RELATED };
      if (task.status !== "failed") response.write(event({ id: "q", method: "elicitation/create", params }));
      await reply.promise;
      task = { status: "failed", statusMessage: "No name" };
      response.end(event({ id, error: { code: -32603, message: "Gave up" } }));
    },
  });
  const call = write();
  await expect.poll(() => host.questions.list()).toHaveLength(1);
  await host.questions.reply(host.questions.list()[0].id, { action: "decline" });
  expect((await reply.promise).result).toEqual({ action: "decline", _meta: RELATED });
  expect(await call).toMatchObject({ status: "failed", problem: { message: "The task failed: No name; Gave up" } });
});

test.each(["tools/call", "tasks/get"])("Stop during %s cancels a 2025-11-25 task with tasks/cancel", async (method) => {
  const handle = Promise.withResolvers();
  const { host, count } = await taskServer({ [method]: () => handle.promise, "tasks/cancel": () => ({}) });
  const { call } = await host.handCalls.start("box", "write", "{}");
  await expect.poll(() => count(method)).toBe(1);
  const stopping = host.handCalls.halt(call.id, "stop");
  handle.resolve({ task: { taskId: "t" } });
  await stopping;
  expect(host.store.calls.get(call.id).status).toBe("cancelled");
  expect(count("tasks/cancel")).toBe(1);
});

test.each([
  ["x://{a}/{b}", "x://one%20two/c%2Fd"],
  ["x://{a,b}", "x://one%20two,c%2Fd"],
  ["x://h{/a,b}", "x://h/one%20two/c%2Fd"],
  ["x://{a:3}/{+b}", "x://one/c/d"],
  ["x://h{;a}{?none,b*}", "x://h;a=one%20two?b=c%2Fd"],
])("the template %s is filled in as RFC 6570 says", (uriTemplate, uri) => {
  const templates = readTemplates("box", [{ uriTemplate }, { uriTemplate: "x://{unclosed" }]);
  expect(templates.map(({ variables }) => variables.filter((name) => name !== "none"))).toEqual([["a", "b"]]);
  expect(expandTemplate(uriTemplate, { a: "one two", b: "c/d", none: "" })).toBe(uri);
});
