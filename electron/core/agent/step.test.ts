import { describe, expect, test } from "vitest";
import { anthropic } from "../../../e2e/providers/anthropic.ts";
import { API_FORMATS } from "../../../e2e/providers/endpoint.ts";
import { fakeProvider } from "../../../e2e/providers/harness.ts";
import { ollama } from "../../../e2e/providers/ollama.ts";
import { openai } from "../../../e2e/providers/openai.ts";
import { openHost, scratchHome } from "../../../e2e/support/host.ts";
import { readCalls, stdioFixture } from "../../../e2e/support/servers.ts";

const WRITE = { name: "box__write_note", arguments: { text: "a" } };

async function setUp(formats, settings = {}) {
  const home = scratchHome();
  const fakes = await Promise.all(formats.map(fakeProvider));
  const providers = Object.fromEntries(fakes.map(({ format, provider }) => [format.type, provider]));
  home.setServers({ box: stdioFixture("modern", { log: home.log }) });
  home.write("settings.json", { providers, ...settings });
  const { api } = openHost(home, { allowed: ["box/*"] });
  const say = async ({ format }, chatId = null) => {
    const { id } = await api.chats.send({
      chatId,
      text: "Go",
      attachments: [],
      model: `${format.type}/${format.model}`,
    });
    await api.chats.paused(id);
    return api.chats.page(id);
  };
  return { fakes, say, received: () => readCalls(home.log) };
}

test("one chat passes through every provider and back, calling tools at each", async () => {
  const { fakes, say, received } = await setUp(API_FORMATS, {
    reasoningEffort: "low",
    systemPrompt: "Answer in Welsh.",
  });
  let chatId = null;
  for (const fake of [...fakes, ...fakes]) {
    fake.replies.push({ reasoning: "Write twice.", calls: [WRITE, WRITE] }, { reasoning: "Done.", text: "Written." });
    const { chat } = await say(fake, chatId);
    expect(chat).toMatchObject({ status: "done", notices: [] });
    chatId = chat.id;
  }
  expect(received()).toHaveLength(20);
  for (const { format, requests, refusals } of fakes) {
    expect(refusals).toEqual([]);
    expect(format.contents(requests[1])).toMatchObject({ reasoning: ["Write twice."], effort: expect.anything() });
    expect(JSON.stringify(requests[0])).toMatch(/assistant in Foyer.*Answer in Welsh\./);
  }
});

describe.each(API_FORMATS)("$type", (format) => {
  test("no call runs from an answer that did not end properly, and the chat goes on", async () => {
    const {
      fakes: [fake],
      say,
      received,
    } = await setUp([format]);
    let chatId = null;
    for (const fault of [{ isTooLong: true }, { ending: "error" }, { ending: "stop" }]) {
      fake.replies.push({ reasoning: "Hm.", text: "Writing.", calls: [WRITE], ...fault });
      const { chat, calls } = await say(fake, chatId);
      expect([chat.status, calls]).toEqual(["failed", []]);
      chatId = chat.id;
    }
    expect((await say(fake, chatId)).chat.status).toBe("done");
    expect([received(), fake.refusals]).toEqual([[], []]);
  });
});

test("a rate limit is waited out, and an exhausted quota is not", async () => {
  const {
    fakes: [fake],
    say,
  } = await setUp([openai]);
  fake.replies.push({ ...openai.failures.rateLimit, headers: { "retry-after-ms": "1" } }, openai.failures.quota);
  expect((await say(fake)).chat.error.kind).toBe("quota");
  expect(fake.requests).toHaveLength(2);
});

test("a wait of an hour is left to the person", async () => {
  const {
    fakes: [fake],
    say,
  } = await setUp([anthropic]);
  fake.replies.push({ ...anthropic.failures.rateLimit, headers: { "retry-after": "3600" } });
  expect((await say(fake)).chat.error.message).toContain("Try again in 3600 s.");
});

test("an answer that fails before it shows anything is asked for again", async () => {
  const {
    fakes: [fake],
    say,
  } = await setUp([openai]);
  const [created, blockOpened] = openai.stream({ reasoning: "Hm." }, { model: "m", input: [] }).body;
  fake.replies.push({ frames: [created, blockOpened, openai.overloadedFrame] });
  expect((await say(fake)).messages.at(-1)).toMatchObject({ status: "complete", parts: [{ text: "OK" }] });
});

test("what a model refused is a notice on the turn", async () => {
  const {
    fakes: [fake],
    say,
  } = await setUp([ollama]);
  fake.replies.push(ollama.invalid("qwen3:8b does not support tools"));
  expect((await say(fake)).chat).toMatchObject({ status: "done", notices: [expect.stringContaining("refused tools")] });
});
