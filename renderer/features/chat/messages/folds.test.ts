import { expect, test } from "vitest";
import { findFolds } from "./folds.ts";

const CALLS = {
  c: {},
  f: { status: "failed" },
  d: { status: "denied" },
  u: { status: "outcome_unknown" },
  w: { status: "awaiting_approval" },
  r: { status: "running" },
  i: { result: { hasMedia: true } },
  h: { result: { hasHidden: true } },
  v: { definition: { view: "ui://x" } },
  e: { proposedArguments: {} },
  s: { target: { kind: "foyer" }, tool: "run_script" },
  "!": { warnings: ["Odd."] },
};
const TEXTS = {
  T: { type: "text", text: "Words" },
  _: { type: "text", text: "\n" },
  R: { type: "reasoning", text: "Hm" },
};

/** Messages are words and parts are letters. In the answer, a part in a fold is that fold's number. */
function folded(sketch, { status = "done", forks = {}, kept = [] } = {}) {
  const calls = {};
  const messages = sketch.split(" ").map((word, index) => ({
    id: `m${index}`,
    parentId: `m${index - 1}`,
    parts: [...word].map((letter, position) => {
      const callId = `${index}.${position}`;
      calls[callId] = { status: "succeeded", warnings: [], ...CALLS[letter] };
      return TEXTS[letter] ?? { type: "call", callId };
    }),
  }));
  const members = findFolds({ chat: { status }, messages, calls, forks }, { kept: new Set(kept), shown: new Map() });
  const folds = [...new Set([...members.values()].flat().map(({ fold }) => fold))];
  const letterOf = (index) => (letter, at) => folds.indexOf(members.get(`m${index}`)?.[at]?.fold) + 1 || letter;
  return sketch
    .split(" ")
    .map((word, index) => [...word].map(letterOf(index)).join(""))
    .join(" ");
}

test("calls fold across steps with their reasoning, up to the model's next words", () => {
  expect(folded("T RTc _Rcc c RTcc Tc RT")).toBe("T RT1 _111 1 1T22 Tc RT");
});

test.each([..."fduwrihves!"])("a call of the kind %s stays out of any fold", (kind) => {
  expect(folded(`cc${kind}c c`)).toBe(`11${kind}2 2`);
});

test("a running turn's latest step folds only when another takes its place", () => {
  const stages = ["T c c r", "T c c c", "T c c c R", "T c c c Rr", "T c c c RT", "T c c c T"];
  expect(stages.map((sketch) => folded(sketch, { status: "running" }))).toEqual([
    "T 1 1 r",
    "T 1 1 c",
    "T 1 1 c R",
    "T 1 1 1 Rr",
    "T 1 1 1 1T",
    "T 1 1 1 T",
  ]);
});

test("a fold ends at a branch switcher, and at a line that the person has turned to", () => {
  expect(folded("c c c c", { forks: { m0: ["m1", "other"] } })).toBe("1 1 2 2");
  expect(folded("c c c c c", { kept: ["2.0"] })).toBe("1 1 c 2 2");
});

test("only a fold at the start of what is loaded may have more calls than it counts", () => {
  const calls = { c: { status: "succeeded", warnings: [] } };
  const step = (id) => ({ id, parts: [{ type: "call", callId: "c" }, { type: "call", callId: "c" }, TEXTS.T] });
  const partial = (hasEarlier) => {
    const transcript = { chat: {}, messages: [step("a"), step("b")], calls, forks: {}, hasEarlier };
    return [...findFolds(transcript, { kept: new Set(), shown: new Map() }).values()].map(([it]) => it.fold.isPartial);
  };
  expect([partial(true), partial(false)]).toEqual([
    [true, false],
    [false, false],
  ]);
});
