import { expect, test } from "vitest";
import { isRequired } from "./describe.ts";

test("a variable is required unless its expression can be left out", () => {
  const template = "repo://{owner,name:3}/{+path*}{?ref,depth}{#line}";
  const variables = ["owner", "name", "path", "ref", "depth", "line"];
  expect(variables.filter((name) => isRequired(template, name))).toEqual(["owner", "name", "path"]);
});
