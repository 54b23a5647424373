import { useCallback } from "react";
import type { Call } from "../../shared/call.ts";
import { messageOf } from "../../shared/errors.ts";
import type { Review } from "../../shared/trust.ts";
import { request } from "../bridge/request.ts";
import { useLoaded } from "../bridge/use-loaded.ts";
import { useTrust } from "../rules/store.ts";

/** Without a review, `error` says why, and the call can only be denied. */
export interface Reviewed {
  call: Call;
  review?: Review;
  error?: string;
}

async function fetchReview({ id }: Call): Promise<[string, Omit<Reviewed, "call">]> {
  try {
    return [id, { review: await request("trust.review", { callId: id }) }];
  } catch (error) {
    return [id, { error: messageOf(error) }];
  }
}

/** The calls whose review has come, so that no card shows without its questions. Deciding one can change the others'. */
export function useReviews(calls: Call[]): Reviewed[] {
  const trust = useTrust();
  const loaded = useLoaded(useCallback(async () => new Map(await Promise.all(calls.map(fetchReview))), [calls, trust]));
  return calls.flatMap((call) => {
    const outcome = loaded.status === "ready" && loaded.value.get(call.id);
    return outcome ? [{ call, ...outcome }] : [];
  });
}
