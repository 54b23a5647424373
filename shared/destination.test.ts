import { expect, test } from "vitest";
import { destinationOf, labelTellsPlace } from "./destination.ts";

test.each(["javascript:void 0", "file:///notes.txt", "data:text/html,x", "/relative", "foyer://app/"])(
  "%s leads nowhere",
  (address) => expect(destinationOf(address)).toBeNull(),
);

test.each([
  ["https://docs.example/a", "https://docs.example/a", true],
  ["docs.example", "https://docs.example/a", true],
  ["the docs", "https://docs.example/a", false],
  ["https://bank.example@other.example", "https://bank.example@other.example", false],
  ["https://bаnk.example", "https://bаnk.example", false],
  ["docs.example.org", "https://docs.example", false],
])("the words %s for %s tell the truth: %s", (label, address, isTrue) => {
  expect(labelTellsPlace(label, destinationOf(address))).toBe(isTrue);
});
