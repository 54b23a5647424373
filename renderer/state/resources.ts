import { create } from "zustand";
import type { Resource } from "../../shared/catalogue.ts";
import type { Estimate, Preview } from "../../shared/drafts.ts";
import { messageOf } from "../../shared/errors.ts";
import { request } from "../bridge/request.ts";

export type EstimateOutcome = Estimate | { error: string };

/** How each resource's latest preview went, so that its chip can say so without reading it again. */
export const useEstimates = create<Record<string, EstimateOutcome>>(() => ({}));

export function resourceKey({ server, uri }: Pick<Resource, "server" | "uri">): string {
  return JSON.stringify([server, uri]);
}

export async function readPreview({ server, uri }: Pick<Resource, "server" | "uri">): Promise<Preview> {
  const key = resourceKey({ server, uri });
  try {
    const preview = await request("resources.preview", { server, uri });
    const { content, ...estimate } = preview;
    useEstimates.setState({ [key]: estimate });
    return preview;
  } catch (error) {
    useEstimates.setState({ [key]: { error: messageOf(error) } });
    throw error;
  }
}
