import { expect, test } from "vitest";
import { withEarlierPage, withEvents, withLatestPage } from "./transcript.ts";

const message = (id, parts = []) => ({ id, chatId: "chat", parts });
const page = (ids, rest = {}) => ({
  chat: { id: "chat" },
  messages: ids.map((id) => message(id)),
  calls: [],
  hasEarlier: true,
  ...rest,
});
const delta = (index, kind, text) => ({ type: "delta", chatId: "chat", messageId: "b", index, kind, text });
const idsOf = ({ messages }) => messages.map(({ id }) => id);

test("deltas create and extend parts, and leave other messages untouched", () => {
  const before = withLatestPage(null, page(["a", "b"]));
  const after = [delta(0, "reasoning", "Hm"), delta(1, "text", "Hel"), delta(1, "text", "lo")].reduce(
    (transcript, event) => withEvents(transcript, [event]),
    before,
  );
  expect(after.messages[1].parts).toEqual([
    { type: "reasoning", text: "Hm" },
    { type: "text", text: "Hello" },
  ]);
  expect(after.messages[0]).toBe(before.messages[0]);
});

test("another chat's events change nothing", () => {
  const transcript = withLatestPage(null, page(["a", "b"]));
  const events = [
    { type: "chat", chat: { id: "other" } },
    { type: "message", message: { id: "c", chatId: "other" } },
    { type: "call", call: { id: "x", chatId: null } },
    { ...delta(0, "text", "x"), chatId: "other" },
  ];
  expect(withEvents(transcript, events)).toBe(transcript);
});

test("a new message joins only the stretch that it follows, and is counted among its siblings", () => {
  const transcript = withLatestPage(null, page(["a", "b"], { forks: { b: ["old"] } }));
  const added = (parentId) => withEvents(transcript, [{ type: "message", message: { ...message("c"), parentId } }]);
  expect(added("elsewhere")).toBe(transcript);
  expect([idsOf(added("b")), added("b").forks]).toEqual([["a", "b", "c"], { b: ["old", "c"] }]);
});

test("a reload keeps earlier messages only when it follows from them", () => {
  const loaded = withEarlierPage(withLatestPage(null, page(["c", "d"])), page(["a", "b"], { hasEarlier: false }));
  const continued = withLatestPage(loaded, page(["d", "e"]));
  expect([idsOf(continued), continued.hasEarlier]).toEqual([["a", "b", "c", "d", "e"], false]);
  const afterGap = withLatestPage(loaded, page(["x", "y"]));
  expect([idsOf(afterGap), afterGap.hasEarlier]).toEqual([["x", "y"], true]);
});
