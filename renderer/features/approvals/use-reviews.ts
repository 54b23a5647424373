import { useEffect, useMemo, useState } from "react";
import { isBegun } from "../../../shared/batch/drafts.ts";
import type { Call, CallReview } from "../../../shared/call.ts";
import { messageOf } from "../../../shared/errors.ts";
import { useEventCount } from "../../bridge/events.ts";
import { useTrust } from "../../state/trust.ts";
import { fetchReviews, useCallDrafts } from "./drafts.ts";

// Finding marks can take the core a moment, which must not fall between two keystrokes.
const TYPING_PAUSE_MS = 200;

/** Each can change what a call still asks, or where an answer would be saved. */
const RELOADING_EVENTS = ["grants", "projects", "servers", "chat"] as const;

/** Without a review, `error` says why, and the call can only be denied. */
export interface Reviewed {
  call: Call;
  review?: CallReview;
  error?: string;
}

type Outcomes = ReadonlyMap<string, Partial<Reviewed>>;

/** The card shows the review's own copy of the call, so that `shown` names exactly what is on screen. */
function outcomeOf(review: CallReview, earlier: Partial<Reviewed> | undefined): Partial<Reviewed> {
  // The same object, so that long arguments are not drawn again.
  if (earlier?.review?.shown.call === review.shown.call) review.call.arguments = earlier.review.call.arguments;
  return { call: review.call, review };
}

/** Loads one batch at a time, so that a run of decisions does not review all the other calls after each. */
function createLoader(publish: (outcomes: Outcomes) => void): (ids: string[], isWhole?: boolean) => Promise<void> {
  const outcomes = new Map<string, Partial<Reviewed>>();
  let wanted = new Set<string>();
  let isLoading = false;
  return async (ids, isWhole) => {
    wanted = new Set(isWhole ? ids : [...wanted, ...ids]);
    if (isLoading) return;
    isLoading = true;
    while (wanted.size > 0) {
      const batch = [...wanted];
      wanted.clear();
      const failed = (error: unknown) => batch.map((callId) => ({ callId, error: messageOf(error) }));
      for (const it of await fetchReviews(batch).catch(failed)) {
        if ("error" in it) outcomes.set(it.callId, { error: it.error });
        else outcomes.set(it.call.id, outcomeOf(it, outcomes.get(it.call.id)));
      }
      publish(new Map(outcomes));
    }
    isLoading = false;
  };
}

/** The calls whose review has come, so that no card shows without its questions. Deciding one can change the others'. */
export function useReviews(calls: Call[]): Reviewed[] {
  const trust = useTrust();
  const version = useEventCount(RELOADING_EVENTS);
  const [outcomes, setOutcomes] = useState<Outcomes>(new Map());
  const [load] = useState(() => createLoader(setOutcomes));

  useEffect(() => {
    const ids = calls.map(({ id }) => id);
    void load(ids, true);
  }, [load, calls, trust, version]);

  useEffect(() => {
    const timers = new Map<string, ReturnType<typeof setTimeout>>();
    return useCallDrafts.subscribe((now, before) => {
      for (const id of Object.keys({ ...now, ...before })) {
        const staysHeld = isBegun(now[id]) && isBegun(before[id]);
        if (isBegun(now[id]) === isBegun(before[id]) && (!staysHeld || now[id]?.edit === before[id]?.edit)) continue;
        clearTimeout(timers.get(id));
        timers.set(id, setTimeout(load, staysHeld ? TYPING_PAUSE_MS : 0, [id]));
      }
    });
  }, [load]);

  return useMemo(
    () => calls.flatMap((call) => (outcomes.has(call.id) ? [{ call, ...outcomes.get(call.id) }] : [])),
    [calls, outcomes],
  );
}
