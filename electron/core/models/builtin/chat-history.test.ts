import { expect, test } from "vitest";
import { toChatHistory } from "./chat-history.ts";

const text = (value) => ({ type: "text", text: value });
const call = (id) => ({ type: "call", id, name: "look", arguments: { id } });
const result = (id, content, isError = false) => ({ id, name: "look", isError, content: [content] });

test("a turn's steps become one response, each call with its own result", () => {
  const messages = [
    { role: "user", content: [text("Why?")] },
    { role: "assistant", parts: [{ type: "reasoning", text: "Hm" }, call("a"), call("b")] },
    { role: "tool", results: [result("b", text("denied"), true), result("a", text("found"))] },
    { role: "assistant", parts: [text("More."), call("a")] },
    { role: "tool", results: [result("a", { type: "image", mimeType: "image/png", data: "AAAA" })] },
  ];
  expect(toChatHistory({ system: "S", messages })).toMatchObject([
    { type: "system", text: "S" },
    { type: "user", text: "Why?" },
    {
      type: "model",
      response: [
        { segmentType: "thought", text: "Hm", ended: true },
        { params: { id: "a" }, result: "found", startsNewChunk: true },
        { params: { id: "b" }, result: "Error: denied", startsNewChunk: false },
        "More.",
        { result: "[An image, which this model cannot see]", startsNewChunk: true },
      ],
    },
  ]);
});

test("a new message opens an empty response", () => {
  const user = { role: "user", content: [text("Hi")] };
  const history = toChatHistory({ system: "", messages: [user, { role: "assistant", parts: [text("Yes?")] }, user] });
  expect(history.map((item) => item.response ?? item.text)).toEqual(["Hi", ["Yes?"], "Hi", []]);
});
