import { expect, test } from "vitest";
import { allowanceOf, allowDurations, flowDurations } from "./allowance.ts";

const call = { chatId: "c", origin: { kind: "model" }, target: { kind: "server", server: "b" } };
const rules = [{ action: "allow", server: "b", tool: "t" }];
const both = {
  isToolOpen: true,
  canSave: true,
  project: "shop",
  ungrantedSources: ["a", "@attachments"],
  changes: [{ id: "change" }],
  suggestions: [{ label: "t", rules }],
};
const onlyFlow = { ...both, isToolOpen: false, suggestions: [] };
const flows = both.ungrantedSources.map((from) => ({ from, to: "b" }));
const once = { action: "allow", scope: "once", accepts: [] };

test("allowing the tool accepts its changes, and grants no flow", () => {
  const granted = (duration) => allowanceOf(call, both, { suggestion: "t" }, duration);
  const lasting = { ...once, accepts: ["change"] };
  expect(granted("once")).toEqual(once);
  expect(granted("chat")).toEqual({ ...lasting, scope: "chat" });
  expect(granted("project")).toEqual({ ...lasting, inProject: { name: "shop", rules, flows: [] } });
  expect(granted("always")).toEqual({ ...lasting, always: { rules, flows: [] } });
});

test("the flow and the tool each go where they were sent", () => {
  expect(allowanceOf(call, both, { flow: "chat" }, "once")).toEqual({ ...once, chatSources: both.ungrantedSources });
  expect(allowanceOf(call, both, { flow: "always", suggestion: "t" }, "project")).toMatchObject({
    always: { rules: [], flows },
    inProject: { rules, flows: [] },
  });
});

test("when only the flow is open, what lasts is the flow and nothing else", () => {
  expect(allowanceOf(call, onlyFlow, {}, "chat")).toEqual({ ...once, chatSources: both.ungrantedSources });
  expect(allowanceOf(call, onlyFlow, {}, "always")).toEqual({ ...once, always: { rules: [], flows } });
});

test("no duration is offered that would not hold, or that would save a name as a wildcard", () => {
  expect(allowDurations(call, { ...both, isProduction: true })).toEqual(["once", "project", "always"]);
  expect(allowDurations(call, { ...both, project: null })).toEqual(["once", "chat", "always"]);
  for (const closed of [{ isProduction: true }, { isRestricted: true }, { ungrantedSources: [] }])
    expect(allowDurations(call, { ...onlyFlow, ...closed })).toEqual(["once"]);
  expect(flowDurations(call, { ...both, ungrantedSources: ["*"] })).toEqual(["once", "chat"]);
});
