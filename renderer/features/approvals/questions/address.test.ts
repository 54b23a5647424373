import { expect, test } from "vitest";
import { examineAddress } from "./address.ts";

test.each([
  ["https://shop.example/pay?to=a@b#top", "shop.example", []],
  ["http://shop.example:8080/", "shop.example:8080", ["plain http"]],
  ["https://shöp.example/", "xn--shp-tna.example", ["Punycode"]],
  ["https://shop.example:shop.example@shop.example/", "shop.example", ["before the @"]],
])("%s leads to %s", (url, expectedHost, expectedWarnings) => {
  const { beforeHost, host, afterHost, warnings } = examineAddress(url);
  expect(host).toBe(expectedHost);
  expect(beforeHost + host + afterHost).toBe(new URL(url).href);
  expect(afterHost).toMatch(/^\//);
  expect(warnings).toEqual(expectedWarnings.map((words) => expect.stringContaining(words)));
});
