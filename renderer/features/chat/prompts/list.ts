import type { Prompt } from "../../../../shared/catalogue.ts";
import { request } from "../../../bridge/request.ts";
import type { Listing } from "../pickers/use-listing.ts";

export async function listPrompts(): Promise<Listing<Prompt>> {
  const [{ prompts, problems }, { searchPrompts }] = await Promise.all([
    request("prompts.list", {}),
    import("../pickers/searches.ts"),
  ]);
  return { total: prompts.length, search: searchPrompts(prompts), problems };
}
