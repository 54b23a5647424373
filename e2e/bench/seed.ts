// Fills a home quickly, through the store. The same arguments give the same text.
import { newCall } from "../../electron/core/calls/call.ts";
import { newId } from "../../electron/core/store/database.ts";
import { openStore, type Store } from "../../electron/core/store/store.ts";
import type { Part } from "../../shared/chat.ts";

const COMMON = `the of to and a in is that for it with on as this be not are from at or an by order error request server
  connection database timeout query retry customer payment index deploy cache latency the the the of to and`.split(
  /\s+/,
);
const SYLLABLES = "ba co de fi gu ha jo ki lu me no pa qui re si ta un ve wo ex".split(" ");
const CHINESE = ["数据库的连接超时了", "请检查订单的状态", "这个错误是缓存引起的"];

/** Mostly common words, with a long tail of made-up ones. */
function wordSource(): (count: number) => string {
  let state = 1;
  const below = (limit: number): number => {
    state = (state * 48_271) % 2_147_483_647;
    return state % limit;
  };
  const madeUp = (): string => Array.from({ length: 2 + below(3) }, () => SYLLABLES[below(SYLLABLES.length)]).join("");
  const word = (): string | undefined => (below(10) < 7 ? COMMON[below(COMMON.length)] : madeUp());
  return (count) => Array.from({ length: count }, word).join(" ");
}

type Words = ReturnType<typeof wordSource>;

function answer(words: Words, turn: number): string {
  const rows = [1, 2, 3].map((row) => `| ${words(2)} | ${turn * row} |`).join("\n");
  const extras = [
    words(40),
    `\`\`\`ts\nconst total = orders.filter((order) => order.id > ${turn}).length;\nconsole.log("${words(3)}", total);\n\`\`\``,
    `| Name | Count |\n| --- | --- |\n${rows}`,
    `- **${words(2)}** ${words(8)}\n- \`ENG-${turn}\` ${words(8)}`,
    `${CHINESE[turn % CHINESE.length]}。Café ${words(10)}`,
  ];
  return `${words(25)}.\n\n${extras[turn % extras.length]}`;
}

function addCall(store: Store, chatId: string, messageId: string, text: string): Part {
  const whole = JSON.stringify({ blocks: [{ type: "text", text }] });
  const result = {
    id: newId(),
    bytes: whole.length,
    preview: text.slice(0, 160),
    shortened: false,
    hasMedia: false,
    hasHidden: false,
  };
  const ending = {
    status: "succeeded",
    decidedBy: "rule",
    startedAt: Date.now(),
    finishedAt: Date.now(),
    result,
  } as const;
  const call = newCall({
    chatId,
    origin: { kind: "model", messageId },
    target: { kind: "server", server: "logs" },
    tool: "search",
    arguments: { query: text.slice(0, 20) },
    ...ending,
  });
  store.contents.add(chatId, { id: result.id, source: "logs", excerpt: [{ type: "text", text }], whole, text });
  store.sources.add(chatId, "logs");
  store.calls.add(call);
  return { type: "call", callId: call.id, name: "logs__search", providerCallId: call.id };
}

function addChat(store: Store, words: Words, title: string, length: number, project?: string): string {
  const chatId = store.chats.create(title, project);
  store.turns.begin(chatId);
  const turn = { ...store.turns.current(chatId), model: "local/test" };
  for (let number = 1; number <= length; number++) {
    const message = store.messages.draft(turn, number % 2 ? "user" : "assistant");
    const text = `Message ${number}: ${number % 2 ? words(14) : answer(words, number / 2)}`;
    const calls = number % 14 === 0 ? [addCall(store, chatId, message.id, `Result ${number}: ${words(80)}`)] : [];
    store.messages.write({ ...message, status: "complete", parts: [...calls, { type: "text", text }] });
  }
  store.turns.setStatus(chatId, "done");
  return chatId;
}

async function fill<T>(home: string, work: (store: Store, words: Words) => T): Promise<T> {
  const store = openStore(home, () => {});
  try {
    const result = store.transaction(() => work(store, wordSource()));
    await store.index.catchUp();
    return result;
  } finally {
    store.close();
  }
}

/** Adds "Chat 1: …" and so on to an existing folder, and gives their ids. */
export function seedChats(home: string, count: number, messagesEach = 2, project?: string): Promise<string[]> {
  return fill(home, (store, words) =>
    Array.from({ length: count }, (_, index) =>
      addChat(store, words, `Chat ${index + 1}: ${words(4)}`, messagesEach, project),
    ),
  );
}

/** Adds one chat in which a single question led to `count` calls, one after another. */
export function seedSteps(home: string, count: number): Promise<void> {
  return fill(home, (store, words) => {
    const chatId = addChat(store, words, `A chat of ${count} steps`, 1);
    const turn = { ...store.turns.current(chatId), model: "local/test" };
    for (let step = 0; step <= count; step++) {
      const message = store.messages.draft(turn, "assistant");
      const part: Part =
        step < count ? addCall(store, chatId, message.id, words(80)) : { type: "text", text: words(40) };
      store.messages.write({ ...message, status: "complete", parts: [part] });
    }
  });
}

/** Adds one chat of prose, code, tables, lists and calls, and gives its id. Its texts begin "Message 1:" and so on. */
export function seedLongChat(home: string, length: number): Promise<string> {
  return fill(home, (store, words) => addChat(store, words, `A chat of ${length} messages`, length));
}
