import type { Locator } from "@playwright/test";
import { expect, type Foyer } from "./app.ts";
import { type ScriptedModel, textOf } from "./scripted-model.ts";

export function options({ page }: Foyer, list: "Resources" | "Prompts" | "Suggestions"): Locator {
  return page.getByRole("listbox", { name: list }).getByRole("option");
}

export function preview({ page }: Foyer): Locator {
  return page.getByRole("region", { name: "Preview" });
}

export function chips({ page }: Foyer, list: "Attachments" | "Pinned resources" = "Attachments"): Locator {
  return page.getByRole("list", { name: list }).getByRole("listitem");
}

export function field({ page }: Foyer, name: string): Locator {
  return page.getByRole("dialog").getByRole("combobox", { name, exact: true });
}

/** Types an `@word` or a `/word`, and takes the best match once it is the one that was meant. */
export async function pick(foyer: Foyer, typed: string, name: string): Promise<void> {
  await foyer.composer.pressSequentially(typed);
  await expect(foyer.page.getByRole("option", { selected: true })).toContainText(name);
  await foyer.composer.press("Enter");
}

/** The model's latest request, without the system prompt. */
export function lastSent(model: ScriptedModel): string[] {
  return (model.requests.at(-1)?.messages ?? []).slice(1).map((message) => `${message.role}: ${textOf(message)}`);
}
