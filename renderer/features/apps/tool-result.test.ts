import { expect, test } from "vitest";
import { parseJson } from "../../../shared/json.ts";
import { toolResultOf } from "./tool-result.ts";

test("a view gets a long id as text and a long fraction as a double, in a form that can be posted", () => {
  const structured = parseJson('{"id":1834567890123456789,"share":0.10000000000000001,"count":3}');
  expect(structuredClone(toolResultOf({ blocks: [], structured }, false)).structuredContent).toEqual({
    id: "1834567890123456789",
    share: 0.1,
    count: 3,
  });
});
