import { expect, test } from "vitest";
import { draftFrom, settingsFrom } from "./project-draft.ts";

const saved = (change) => settingsFrom({ ...draftFrom({ name: "shop" }), ...change });

test("blank fields are left out of the file", () => {
  expect(saved({ name: " shop ", folder: " ", instructions: "\n" })).toEqual({ name: "shop", servers: [] });
});

test.each([" ~/my shop\t", '"~/my shop"', "'~/my shop' "])("the pasted folder %j is the plain one", (folder) => {
  expect(saved({ folder }).folder).toBe("~/my shop");
});

test.each([
  [{ name: " " }, "Name: A project needs a name."],
  [{ folder: "code/shop" }, "Folder: Write a full path, or start with ~."],
  [{ providers: [] }, "Choose at least one provider"],
  [{ providers: ["local"], model: "cloud/big" }, "The model is at cloud"],
])("%j is refused with its cause", (change, message) => {
  expect(() => saved(change)).toThrow(message);
});
