import type { Prompt } from "../../shared/catalogue.ts";
import { request } from "../bridge/request.ts";
import { createSearch } from "../library/search.ts";
import type { Listing } from "../library/use-listing.ts";

export async function listPrompts(): Promise<Listing<Prompt>> {
  const { prompts, problems } = await request("prompts.list", {});
  // Not fuzzy, or a message such as "/tmp" would be taken for "/team-prompt".
  const search = createSearch(
    prompts,
    ({ name, title = "", server }) => ({ name, details: `${title} ${server}` }),
    "word-starts",
  );
  return { total: prompts.length, search, problems };
}
