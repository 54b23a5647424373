import { expect, test } from "vitest";
import { parseSettings } from "./settings.ts";

test("numbers may be written as text", () => {
  const text = '{"stepLimit": "9", "providers": {"a": {"type": "ollama", "contextWindow": "8192"}}}';
  expect(parseSettings(text)).toMatchObject({
    stepLimit: 9,
    providers: { a: { type: "ollama", contextWindow: 8_192 } },
  });
});

test.each([
  ["reasoningEffort", "extreme"],
  ["stepLimit", "many"],
  ["clientMetadataUrl", "http://example.invalid/client.json"],
])("an unusable %s is named", (key, value) => {
  expect(() => parseSettings(JSON.stringify({ [key]: value }))).toThrow(`"${key}"`);
});
