import { expect, test } from "vitest";
import { IMAGE, user } from "../../../e2e/providers/harness.ts";
import { imagesIn } from "../models/messages.ts";
import { withinImageLimits } from "./images.ts";

const counts = (messages) => messages.map((message) => imagesIn(message).length);

test("the twenty-first image displaces the earlier ones, and the reasoning that saw them", () => {
  const parts = [
    { type: "reasoning", text: "Hm.", replay: {} },
    { type: "text", text: "Yes." },
  ];
  const chat = [user("Many", ...Array(20).fill(IMAGE)), { role: "assistant", parts }];
  expect(withinImageLimits(chat, ["image/png"])).toEqual(chat);
  const longer = withinImageLimits([...chat, user("One more", IMAGE)], ["image/png"]);
  expect(counts(longer)).toEqual([0, 0, 1]);
  expect(longer[1].parts).toEqual([parts[1]]);
});

test("one message holds no more than a request can", () => {
  const heavy = { ...IMAGE, data: "A".repeat(5_000_000) };
  expect(counts(withinImageLimits([user("Heavy", ...Array(5).fill(heavy))], ["image/png"]))).toEqual([3]);
});
