import { expect, test } from "vitest";
import { triggerAt } from "./trigger.ts";

test("a mention is an @word that ends at the caret", () => {
  expect(triggerAt("see @ord now", 8)).toEqual({ kind: "resource", start: 4, end: 8, query: "ord" });
  expect(triggerAt("@", 1)).toEqual({ kind: "resource", start: 0, end: 1, query: "" });
  expect(triggerAt("see @ord now", 12)).toBeNull();
  expect(triggerAt("name@host", 9)).toBeNull();
});

test("a command is a /word that is the whole message", () => {
  expect(triggerAt("/rev", 4)).toEqual({ kind: "prompt", start: 0, end: 4, query: "rev" });
  for (const text of ["/etc/hosts", "/review this", "see /review"]) expect(triggerAt(text, text.length)).toBeNull();
});
