import { create } from "zustand";
import type { Resource } from "../../shared/catalogue.ts";
import type { Estimate, Preview } from "../../shared/drafts.ts";
import { messageOf } from "../../shared/errors.ts";
import { request } from "../bridge/request.ts";
import type { Listing } from "../features/chat/pickers/use-listing.ts";
import type { Choice } from "../features/chat/resources/choices.ts";

const LONG_LIST = 100;

export type Reading = Estimate | { error: string };

/** How each resource's latest preview went, so that its chip can say so without reading it again. */
export const useReadings = create<Record<string, Reading>>(() => ({}));

export function resourceKey({ server, uri }: Pick<Resource, "server" | "uri">): string {
  return JSON.stringify([server, uri]);
}

export async function readPreview({ server, uri }: Pick<Resource, "server" | "uri">): Promise<Preview> {
  const key = resourceKey({ server, uri });
  try {
    const preview = await request("resources.preview", { server, uri });
    const { content, ...estimate } = preview;
    useReadings.setState({ [key]: estimate });
    return preview;
  } catch (error) {
    useReadings.setState({ [key]: { error: messageOf(error) } });
    throw error;
  }
}

export async function listResources(): Promise<Listing<Choice>> {
  const [{ resources, templates, problems }, { searchResources }] = await Promise.all([
    request("resources.list", {}),
    import("../features/chat/pickers/searches.ts"),
  ]);
  // Templates are few, and would never be seen after thousands of resources.
  const choices = resources.length > LONG_LIST ? [...templates, ...resources] : [...resources, ...templates];
  return { total: choices.length, search: searchResources(choices), problems };
}
