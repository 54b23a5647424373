import { expect, test } from "vitest";
import { IMAGE, PNG, user } from "../../../e2e/providers/harness.ts";
import { imagesIn } from "../models/messages.ts";
import { imagesFor, withinImageLimits } from "./images.ts";

const taken = (data: string, mimeType = "image/png") => imagesFor({ blocks: [{ type: "image", mimeType, data }] });
const counts = (messages) => messages.map((message) => imagesIn(message).length);

test("a mislabelled image goes under its real type", () => {
  expect(taken(PNG, "image/jpeg")).toEqual([IMAGE]);
});

test("an image that is too heavy, too tall, cut short or no image at all is not sent", () => {
  const tall = Buffer.from(PNG, "base64");
  tall.writeUInt32BE(8_001, 20);
  const spoilt = [PNG + "A".repeat(5_000_000), tall.toString("base64"), PNG.slice(0, 12), btoa("<svg/>")];
  expect(spoilt.flatMap((data) => taken(data))).toEqual([]);
});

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
