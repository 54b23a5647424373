import "./batch/batch.css";
import { ShieldQuestionMark, TriangleAlert } from "lucide-react";
import { type ReactNode, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { type Call, serverOf } from "../../../shared/call.ts";
import { formatCount } from "../../../shared/format.ts";
import { Button } from "../../ui/button.tsx";
import { ServerName } from "../../ui/server-name.tsx";
import { useSettled } from "../../ui/use-settled.ts";
import { VisibleText } from "../../ui/visible-text.tsx";
import { ApprovalCard } from "./approval-card.tsx";
import { BatchTable } from "./batch/batch-table.tsx";
import { type Arranged, useTables } from "./batch/tables.ts";
import { useLate } from "./batch/use-late.ts";
import { DecideAll } from "./decide-all.tsx";
import { DockedDialog } from "./docked-dialog.tsx";
import { useCallDrafts } from "./drafts.ts";
import { GroupOffer } from "./group-offer.tsx";
import { currentPicks, offerOf, usePicks } from "./picks.ts";
import { forgetShownFiles, useFileChanges } from "./use-file-write.ts";
import { type Reviewed, useReviews } from "./use-reviews.ts";

/** Names all that places the buttons. A review that changes moves them, and so does "Always allow…". */
function useArrangement(cards: Reviewed[]): { arrangement: string; isSettled: boolean } {
  const picks = usePicks();
  const fileChanges = useFileChanges();
  const arrangement = useMemo(
    () => cards.map(({ call, review }) => call.id + call.reason + offerOf(review, {})).join(),
    [cards],
  );
  const steps = cards.flatMap(({ call, review }) => {
    const picked = call.id in picks ? currentPicks(review, picks[call.id]) : {};
    return picked.place ? offerOf(review, picked) : [];
  });
  return { arrangement, isSettled: useSettled(arrangement + steps.join() + JSON.stringify(fileChanges)) };
}

/** One press covers them all, so none may hide below another's rows. */
function Index({ singles, tables, onGo }: Arranged & { onGo(place: number): void }): ReactNode {
  const parts = [
    ...singles.map(({ call }) => ({ call, count: 1, isOdd: false })),
    ...tables.map(({ lead, rows }) => ({
      call: lead.call,
      count: rows.length,
      isOdd: rows.some(({ oddities }) => oddities.length > 0),
    })),
  ];
  if (parts.length < 2) return null;
  return (
    <div className="row batch-index">
      {parts.map(({ call, count, isOdd }, place) => (
        <Button key={call.id} variant="quiet" onClick={() => onGo(place)}>
          <span className="truncate">
            <span className="visually-hidden">Go to </span>
            <span className="muted">
              <ServerName name={serverOf(call) ?? "Foyer"} />
            </span>{" "}
            <VisibleText text={call.tool} />
            {count > 1 && ` × ${formatCount(count)}`}
          </span>
          {isOdd && <TriangleAlert role="img" aria-label="with rows that stand out" aria-hidden={false} />}
        </Button>
      ))}
    </div>
  );
}

function Cards({ cards }: { cards: Reviewed[] }): ReactNode {
  const [list, setList] = useState<HTMLElement | null>(null);
  const { arrangement, isSettled } = useArrangement(cards);
  const arranged = useTables(cards, useCallDrafts());
  const { singles, tables } = arranged;
  const [late, markSeen] = useLate(cards, isSettled);
  const parts = (): HTMLElement[] => [...(list?.querySelectorAll<HTMLElement>(":scope > fieldset") ?? [])];

  useEffect(() => forgetShownFiles, []);

  // A decision removes the focused button. The focus moves to where Enter does nothing, never to another button.
  useLayoutEffect(() => {
    if (!list || document.activeElement !== document.body) return;
    const { top } = list.getBoundingClientRect();
    parts()
      .find((part) => part.getBoundingClientRect().bottom > top + 1)
      ?.focus({ preventScroll: true });
  }, [arrangement, list]);

  // Deciding one of several leaves the list where it is. New calls, and a last card, are read from their start.
  const before = useRef<Reviewed[]>([]);
  useLayoutEffect(() => {
    const earlier = new Set(before.current.map(({ call }) => call.id));
    const isLast = cards.length === 1 && earlier.size > 1 && tables.length === 0;
    if (isLast || !cards.some(({ call }) => earlier.has(call.id))) list?.scrollTo({ top: 0 });
    before.current = cards;
  }, [cards, tables.length, list]);

  function goTo(place: number): void {
    const part = parts()[place];
    part?.focus({ preventScroll: true });
    part?.scrollIntoView({ block: "start" });
  }

  return (
    <DockedDialog
      icon={ShieldQuestionMark}
      heading={cards.length === 1 ? "Approve this tool call" : `Approve ${formatCount(cards.length)} tool calls`}
      assurance="Nothing is sent until you allow it"
      isSettled={isSettled}
    >
      <GroupOffer cards={cards} />
      <Index {...arranged} onGo={goTo} />
      <div className="approval-list" ref={setList}>
        {singles.map((card) => (
          <ApprovalCard key={card.call.id + card.call.reason} {...card} />
        ))}
        {list &&
          tables.map((table) => (
            <BatchTable key={table.key} table={table} scroller={list} late={late} onSeen={markSeen} />
          ))}
      </div>
      {(cards.length > 1 || tables.length > 0) && <DecideAll {...{ cards, arranged, late, arrangement, list }} />}
    </DockedDialog>
  );
}

export function ApprovalDialog({ calls }: { calls: Call[] }): ReactNode {
  const cards = useReviews(calls);
  return cards.length > 0 && <Cards cards={cards} />;
}
