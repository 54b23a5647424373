import { expect, test } from "vitest";
import { allowanceOf, canLast } from "./allowance.ts";

const call = { target: { kind: "server", server: "b" } };
const rules = [{ action: "allow", server: "b", tool: "t" }];
const review = {
  ungrantedSources: ["a", "@attachments"],
  circle: ["a", "b"],
  marks: [],
  changes: [{ id: "change" }],
  suggestions: [{ label: "t", rules }],
};
const inward = review.ungrantedSources.map((from) => ({ from, to: "b" }));

test("unless something else is picked, a flow lasts as long as the allowance, and a lasting one accepts changes", () => {
  const granted = (duration) => allowanceOf(call, review, { suggestion: "t" }, duration);
  const lasting = { action: "allow", accepts: ["change"] };
  expect(granted("once")).toEqual({ action: "allow", scope: "once", accepts: [] });
  expect(granted("chat")).toEqual({ ...lasting, scope: "chat", chatSources: review.ungrantedSources });
  expect(granted("always")).toEqual({ ...lasting, scope: "once", always: { rules, flows: inward } });
});

test("sharing covers every direction, and attached files only towards this server", () => {
  expect(allowanceOf(call, review, { flow: "share" }, "once").always).toEqual({
    rules: [],
    flows: [inward[0], { from: "b", to: "a" }, inward[1]],
  });
});

test("a flow that is no longer asked about is not granted, and a name is never saved as a wildcard", () => {
  expect(allowanceOf(call, { ...review, ungrantedSources: [] }, { flow: "share" }, "once").always).toBeUndefined();
  const starred = allowanceOf(call, { ...review, ungrantedSources: ["*"] }, { suggestion: "t" }, "always");
  expect(starred).toMatchObject({ chatSources: ["*"], always: { rules, flows: [] } });
});

test("nothing lasting is offered when the next call would ask all the same", () => {
  expect(canLast(review, { flow: "chat" })).toBe(true);
  expect(canLast(review, { flow: "once" })).toBe(false);
  expect(canLast({ ...review, suggestions: [] }, {})).toBe(false);
});
