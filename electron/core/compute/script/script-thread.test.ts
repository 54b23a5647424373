import { once } from "node:events";
import { createServer } from "node:net";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { scratchHome } from "../../../../e2e/support/host.ts";
import { numbersIn, numberTexts, scaled } from "../../../../e2e/support/numbers.ts";
import { SCRIPT_LIMITS } from "./protocol.ts";
import { ScriptThread } from "./script-thread.ts";

const never = new AbortController().signal;

function start(code, { limits = {}, seed = 1, signal = never } = {}) {
  const thread = new ScriptThread({
    code,
    seed,
    startedAt: 1_000,
    database: "",
    limits: { ...SCRIPT_LIMITS, ...limits },
  });
  onTestFinished(() => thread.end());
  const answer = (position, content, at = 2_000) =>
    thread.run({ position, at, outcome: { id: "r", whole: JSON.stringify(content) } }, never);
  return { first: thread.run(null, signal), answer };
}

const ending = async (code, options?) => (await start(code, options).first).ending;
const textOf = (text) => ({ blocks: [{ type: "text", text }] });

test("a script reaches no file and no listener", async () => {
  const home = scratchHome();
  home.write("private.txt", "Not for scripts");
  let connections = 0;
  const listener = createServer(() => connections++).listen(0, "127.0.0.1");
  onTestFinished(() => void listener.close());
  await once(listener, "listening");
  const [path, url] = [`${home.path}/private.txt`, `http://127.0.0.1:${listener.address().port}/`];
  const { returned } = await ending(`
    const ways = [
      () => require("fs").readFileSync("${path}", "utf8"),
      () => import("node:fs"), () => import("std"), () => import("${path}"), () => import("${url}"),
      () => fetch("${url}"), () => new WebSocket("${url}"),
      () => call.constructor("return process")(), () => console.log.constructor("return require")(),
    ];
    const ends = await Promise.allSettled(ways.map(async (way) => way()));
    return { ends: ends.map((it) => it.status), globals: Object.keys(globalThis) };`);
  expect(JSON.parse(returned.text)).toEqual({
    ends: Array(9).fill("rejected"),
    globals: ["call", "read", "sql", "console"],
  });
  expect(connections).toBe(0);
});

test.each([
  ["a mistake", "const a = null;\n\nreturn a.b;", {}, /^TypeError: .*\nAt line 3: return a\.b;$/],
  ["bad syntax", "let a;\nlet b c;", {}, /^SyntaxError: .*\nAt line 2: let b c;$/],
  ["a main that it does not await", "async function main() {\n  await 0; oops;\n}\nmain();", {}, /oops.*\nAt line 2/],
  ["a callback of forEach", "[1].forEach(async () => oops);\nreturn 1", {}, /oops.*\nAt line 1/],
  ["a main before a return", "async function main() {\n  await 0; oops;\n}\nmain(); return 1", {}, /oops.*\nAt line 2/],
  ["a map that it does not await", "[1].map(async () => oops);\nreturn 1", {}, /oops.*\nAt line 1/],
  ["a method that it does not await", "({ async go() { oops } }).go().then(() => {}); return 1", {}, /oops/],
  ["a promise that nothing settles", "await new Promise(() => {})", {}, /nothing will ever settle/],
  ["endless recursion", "const f = () => f() + 1;\nf()", {}, /stack overflow\nAt line 1/],
  ["a rounded id", 'call("a__b", { id: 1834567890123456789 })', {}, /"id" is too long for a Number.*\nAt line 1/],
  ["a rounded id of 24 digits", 'call("a__b", { n: 6e23, id: 123456789012345678901234 })', {}, /"id" is too long/],
  ["time", "for (;;) try { for (;;); } catch {}", { seconds: 0.1 }, /limit of 0.1 seconds/],
  ["memory", 'const a = [];\ntry { for (;;) a.push("x".repeat(4e6)) } catch {}', { memoryMb: 32 }, /limit of 32 MB/],
  ["calls", 'for (;;) try { call("a__b") } catch {}', { requests: 10 }, /limit of 10 times/],
  ["output", 'for (;;) console.log("x")', { outputLength: 100 }, /limit of 100 characters/],
])("a script that fails on %s says why, and makes no call", async (_, code, limits, message) => {
  const { requests, ending } = await start(code, { limits }).first;
  expect([requests, ending.error]).toEqual([[], expect.stringMatching(message)]);
});

test("a rejection that is handled, however late, fails nothing", async () => {
  const { first, answer } = start(`
    class A { name() { return "a" } }
    class B extends A { static async make() { return new this() } async name(end = "") { throw super.name() + end } }
    async function fail() { throw arguments[0] }
    const late = fail("late"), seen = [];
    await read("r");
    try { await late } catch (error) { seen.push(error) }
    await (await B.make()).name("b").catch((error) => seen.push(error));
    const ends = await Promise.allSettled([null, { n: 1 }].map(async ({ n }) => ({ n })));
    await Promise.all([fail(1), fail(2)]).catch(() => {});
    await Promise.race([0, fail(3)]);
    return [...seen, ...ends.map((it) => it.status)].join();`);
  await first;
  expect((await answer(0, textOf(""))).ending).toEqual({
    logs: "",
    returned: { text: "late,ab,rejected,fulfilled", isJson: false },
  });
});

test("Stop ends a script that computes", async () => {
  const stop = new AbortController();
  const { first } = start("for (;;);", { signal: stop.signal });
  setTimeout(() => stop.abort("stop"), 200);
  await expect(first).rejects.toBe("stop");
});

test("the clock and chance follow the setup and the answers alone", async () => {
  const code = 'const a = Date.now(); await read("r"); return [a, new Date().getTime(), Math.random()]';
  const run = async (seed) => {
    const { first, answer } = start(code, { seed });
    await first;
    return JSON.parse((await answer(0, textOf(""))).ending.returned.text);
  };
  const [one, again, other] = await Promise.all([run(1), run(1), run(2)]);
  expect([one, again]).toEqual([[1_000, 2_000, expect.any(Number)], one]);
  expect(other[2]).not.toBe(one[2]);
});

test("any number and any text pass through unchanged", async () => {
  const texts = await fc.sample(numberTexts, { seed: 16, numRuns: 300 });
  const odd = "a\0b\ud800 \u202e😀\r\n";
  const { first, answer } = start(`
    const [a, b] = await Promise.all([read("a"), read("b")]);
    await call("a__b", { numbers: a.json.numbers });
    await call("a__b", JSON.parse(JSON.stringify(JSON.parse(a.text), null, 2)));
    await call("a__b", { text: b.text, id: \`#\${a.json.id}\`, isSame: a.json.id === 1834567890123456789n });`);
  await first;
  await answer(0, textOf(`{"id":1834567890123456789,"numbers":[${texts}]}`));
  const inputs = [];
  for (const position of [1, 2, 3]) inputs.push((await answer(position, textOf(odd))).requests[0].input);
  expect(inputs.slice(0, 2).map(numbersIn)).toEqual([texts.map(scaled), texts.map(scaled)]);
  expect(JSON.parse(inputs[2])).toEqual({ text: odd, id: "#1834567890123456789", isSame: true });
});

test("json is the structured content, unless that only wraps the text", async () => {
  const contents = [
    { ...textOf("Found 1"), structured: { n: 1 } },
    { ...textOf("[2]"), structured: { content: "[2]" } },
    textOf('{"n":3}\n{"n":4}'),
    textOf("No JSON"),
  ];
  const { first, answer } = start('return (await Promise.all([..."abcd"].map(read))).map((it) => it.json ?? "none")');
  let progress = await first;
  for (const [position, content] of contents.entries()) progress = await answer(position, content);
  expect(JSON.parse(progress.ending.returned.text)).toEqual([{ n: 1 }, [2], [{ n: 3 }, { n: 4 }], "none"]);
});
