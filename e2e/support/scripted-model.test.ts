import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { expect, onTestFinished, test } from "vitest";
import { startScriptedModel } from "./scripted-model.ts";

const user = { role: "user", content: "Hello" };
const calling = { role: "assistant", tool_calls: [{ id: "a", function: { name: "echo", arguments: "{}" } }] };
const result = { role: "tool", tool_call_id: "a", content: "done" };
const toolsNamed = (...names) => names.map((name) => ({ type: "function", function: { name } }));

async function start(script) {
  const model = await startScriptedModel(script);
  onTestFinished(model.close);
  return model;
}

function post(model, request = {}, signal = undefined) {
  const body = JSON.stringify({ model: "test", stream: true, messages: [user], ...request });
  return fetch(`${model.url}/chat/completions`, { method: "POST", body, signal });
}

test("a real client reads a step as reasoning, text, calls and usage", async () => {
  const model = await start([
    { reasoning: "Hmm.", text: "Let me 🔎 look.", calls: [{ name: "echo", arguments: { a: 1 } }] },
  ]);
  const provider = createOpenAICompatible({ name: "scripted", baseURL: model.url, apiKey: "key" });
  const prompt = [{ role: "user", content: [{ type: "text", text: "Hello" }] }];
  const parts = await Array.fromAsync((await provider("test").doStream({ prompt })).stream);
  const deltas = (type) => parts.filter((part) => part.type === type).map((part) => part.delta);

  expect(deltas("reasoning-delta").join("")).toBe("Hmm.");
  expect(deltas("text-delta")).toEqual(["Let ", "me 🔎", " loo", "k."]);
  expect(parts).toContainEqual(expect.objectContaining({ type: "tool-call", toolName: "echo", input: '{"a":1}' }));
  expect(parts.at(-1).finishReason.unified).toBe("tool-calls");
  expect(parts.at(-1).usage.inputTokens.total).toBeGreaterThan(0);
  expect(model.requests[0].messages).toEqual([user]);
  expect(model.headers[0].authorization).toBe("Bearer key");
});

test.each([
  [{ messages: [] }, "missing or empty"],
  [{ messages: [user, { role: "assistant", content: "" }, user] }, "messages[1] (assistant) is empty"],
  [{ messages: [{ role: "user", content: [{ type: "text", text: "" }] }] }, "empty text part"],
  [{ messages: [{ role: "user", content: "\ud83d" }] }, "surrogate"],
  [{ messages: [user, calling] }, "not followed by its result"],
  [{ messages: [user, calling, user, result] }, "not followed by its result"],
  [{ messages: [user, result] }, "no such call"],
  [{ messages: [user, calling, result, calling, result] }, "used twice"],
  [{ tools: toolsNamed("files.read") }, "does not match"],
  [{ tools: toolsNamed("echo", "echo") }, "used twice"],
  [{ tools: toolsNamed(...Array.from({ length: 129 }, (_, index) => `t${index}`)) }, "limit is 128"],
])("refuses what a provider refuses, without spending a step (%#)", async (request, reason) => {
  const model = await start([{ text: "Hi" }]);
  const response = await post(model, request);
  expect(response.status).toBe(400);
  expect((await response.json()).error.message).toContain(reason);
  expect((await post(model, { messages: [user, calling, result] })).status).toBe(200);
});

test("plays pushed steps, then the script function, and says when it has run out", async () => {
  const model = await start((_, index) => (index === 1 ? { status: 503 } : undefined));
  model.push({ status: 429, headers: { "retry-after": "2" } });
  expect((await post(model)).headers.get("retry-after")).toBe("2");
  expect((await post(model)).status).toBe(503);
  expect((await post(model)).status).toBe(400);
  expect(model.refusals).toEqual(["The scripted model has no step left for request 3."]);
});

test("counts a client's hang-up, but not its own cut", async () => {
  const model = await start([
    { text: "Half", cut: true },
    { text: "Wait", hold: new Promise(() => {}) },
  ]);
  await expect(post(model).then((response) => response.text())).rejects.toThrow();
  expect(model.aborted).toBe(0);
  const stop = new AbortController();
  await post(model, {}, stop.signal);
  stop.abort();
  await expect.poll(() => model.aborted).toBe(1);
});
