import type { Prompt } from "../../../../shared/catalogue.ts";
import { createSearch, type Search } from "../../../../shared/ranking.ts";
import { addressOf, type Choice } from "../resources/describe.ts";

export function searchResources(choices: Choice[]): Search<Choice> {
  return createSearch(
    choices,
    (choice) => ({ name: choice.name, details: `${choice.server} ${addressOf(choice)} ${choice.description ?? ""}` }),
    "fuzzy",
  );
}

/** Not fuzzy, or a message such as "/tmp" would be taken for "/team-prompt". */
export function searchPrompts(prompts: Prompt[]): Search<Prompt> {
  return createSearch(
    prompts,
    ({ name, title = "", server }) => ({ name, details: `${title} ${server}` }),
    "word-starts",
  );
}
