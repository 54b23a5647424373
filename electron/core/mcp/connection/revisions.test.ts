import { describe, expect, test } from "vitest";
import { callByHand, httpFixture, openHost, scratchHome, scriptedModel } from "../../../../e2e/support/host.ts";
import { readCalls, readLog, stdioFixture } from "../../../../e2e/support/servers.ts";

const overStdio = async (args: string[], log: string) => stdioFixture("legacy", { args, log });
const overHttp = async (args: string[], log: string) => ({ url: (await httpFixture("legacy", { args, log })).url });

async function names(host) {
  const [{ resources }, { prompts }] = await Promise.all([host.servers.resources(), host.servers.prompts()]);
  return [resources, prompts].map((list) => list.at(-1).name);
}

async function expectListsToChange(host) {
  const notices = [];
  host.events.subscribe((event) => event.type === "library_changed" && notices.push(event.server));
  expect(await names(host)).toEqual(["env", "env"]);
  await callByHand(host, "box", "add_tool", { name: "fresh" });
  await expect.poll(() => notices).toEqual(["box", "box"]);
  expect(await names(host)).toEqual(["fresh", "fresh"]);
  await expect.poll(() => host.servers.get("box").tools.map(({ name }) => name)).toContain("fresh");
}

async function questions(host, count = 1) {
  await expect.poll(() => host.questions.list()).toHaveLength(count);
  return host.questions.list();
}

describe.each([
  ["2025-11-25", "stdio", overStdio, []],
  ["2025-11-25", "HTTP", overHttp, []],
  ["2025-06-18", "stdio", overStdio, ["--revision", "2025-06-18"]],
  ["2025-06-18", "HTTP", overHttp, ["--revision", "2025-06-18"]],
])("%s over %s", (protocol, transport, entry, args) => {
  // One test, since starting the server takes longer than all that it shows.
  test("the 1.x SDK's tools, resources, prompts, notices and questions all work", async () => {
    const home = scratchHome();
    home.setServers({ box: { ...(await entry(["--full", ...args], home.log)), roots: ["${foyer:home}"] } });
    await scriptedModel(home, () => ({ text: "赤と青と緑" }));
    const host = openHost(home);
    const box = host.servers.get("box");
    const { resourcesAndPrompts } = await box.ready();
    const call = (tool: string, values = {}) => callByHand(host, "box", tool, values);
    expect(box.describe()).toMatchObject({
      state: { protocol },
      toolCount: 19,
      instructions: "Read today's note first.",
    });

    const { blocks } = host.store.contents.get((await call("media")).result.id);
    expect(blocks.map(({ type }) => type)).toEqual(["text", "image", "audio", "resource_link", "resource"]);
    expect((await call("fail")).problem.kind).toBe("tool_error");
    expect((await call("protocol_error")).problem.kind).toBe("protocol_error");
    expect((await call("structured", { valid: true })).warnings).toEqual([]);
    expect((await call("structured", { valid: false })).warnings.join()).toContain('"temperature" must be number');

    const progress = [];
    host.events.subscribe((event) => event.type === "progress" && progress.push(event.progress));
    await call("slow", { steps: 2, ms: 0 });
    expect(progress).toEqual([1, 2].map((step) => ({ progress: step, total: 2, message: `Step ${step} of 2` })));

    const hanging = await host.handCalls.start("box", "hang", "{}");
    await expect.poll(() => readCalls(home.log).at(-1).tool).toBe("hang");
    await host.handCalls.halt(hanging.call.id, "stop");
    expect(host.store.calls.get(hanging.call.id).status).toBe("cancelled");
    await expect.poll(() => readLog(home.log)).toContainEqual({ event: "cancelled", tool: "hang" });

    expect(await resourcesAndPrompts.templates()).toMatchObject([{ variables: ["day"] }]);
    const of = { uriTemplate: "note://{day}" };
    expect(await resourcesAndPrompts.completions({ of, argument: "day", values: { day: "mon", week: "7" } })).toEqual([
      "monday",
      "7",
    ]);
    expect(await resourcesAndPrompts.getPrompt("echo", { topic: "rust" })).toMatchObject([
      { content: { blocks: [{ text: "Use echo on rust." }] } },
    ]);
    await expectListsToChange(host);

    const attachments = [{ server: "box", uri: "note://today", isPinned: true }];
    const { id: chatId } = await host.api.chats.send({ chatId: null, text: "Go", attachments });
    await host.api.chats.paused(chatId);
    expect(host.store.chats.get(chatId).pins).toMatchObject([{ sent: expect.any(String) }]);
    await call("edit_note", { text: "Ship it." });
    await expect.poll(() => host.store.chats.get(chatId).pins).toMatchObject([{ sent: null }]);
    expect((await resourcesAndPrompts.readResource("note://today")).blocks).toMatchObject([{ text: "Ship it." }]);
    expect(box.log.after(0).filter(({ kind }) => kind === "log")).toMatchObject([
      { text: 'warning notes: {"note":"Ship it."}' },
    ]);
    await box.watch(chatId, []);
    expect((await call("edit_note")).text).toBe("[]");

    expect((await call("list_roots")).text).toContain(`"file://${host.home}"`);

    // A pipe does not say which of two calls is asking.
    const asking = (transport === "HTTP" ? ["a", "b"] : ["a"]).map((text) => call("ask", { text }));
    const forms = await questions(host, asking.length);
    for (const { id, callId, message } of forms) {
      expect(host.store.calls.get(callId).arguments).toEqual({ text: message });
      await host.questions.reply(id, { action: "accept", content: { name: message } });
    }
    expect(JSON.parse((await Promise.all(asking))[0].text)).toEqual({ action: "accept", content: { name: "a" } });

    const sampling = call("sample", { maxTokens: 3 });
    for (const _review of ["request", "reply"])
      await host.questions.reply((await questions(host))[0].id, { action: "accept" });
    expect(JSON.parse((await sampling).text)).toMatchObject({ content: { text: "赤と青" }, stopReason: "maxTokens" });
  });
});

test("on 2026-07-28 a notice outdates lists that could be kept for an hour", async () => {
  const home = scratchHome();
  home.setServers({ box: { url: (await httpFixture("modern", { args: ["--full"] })).url } });
  const host = openHost(home);
  await host.servers.connectAll();
  await expectListsToChange(host);
});

test("a 2025-11-25 task is picked up after a restart, unless it ended with its session", async () => {
  const home = scratchHome();
  home.setServers({ box: await overHttp(["--full"], home.log) });
  const calls = [true, false].map((outlivesSession) => ({ name: "box__start_task", arguments: { outlivesSession } }));
  const model = await scriptedModel(home, [{ calls }, { text: "Done." }]);
  const first = openHost(home, { allowed: ["*"] });
  const { id } = await first.api.chats.send({ chatId: null, text: "Go", attachments: [] });
  await expect.poll(() => first.api.calls.inbox().calls).toMatchObject([{ status: "in_task" }, { status: "in_task" }]);
  await first.close();

  const host = openHost(home, { frontEnd: "window" });
  await host.goLive();
  await callByHand(host, "box", "finish_tasks");
  await expect.poll(() => host.store.chats.get(id).status).toBe("done");
  expect(model.results()).toEqual(['"Done"', expect.stringContaining("no longer has this call's task")]);
  expect(readCalls(home.log).map(({ tool }) => tool)).toEqual(["start_task", "start_task", "finish_tasks"]);
});
