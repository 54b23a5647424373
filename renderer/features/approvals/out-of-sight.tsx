import { ArrowDown } from "lucide-react";
import { type ReactNode, type RefObject, useEffect, useState } from "react";
import { plural } from "../../../shared/format.ts";

/** The arguments, and other things to be judged, that are shortened or end below what the box shows. */
function unseenIn(box: HTMLElement): HTMLElement[] {
  const { bottom } = box.getBoundingClientRect();
  return [...box.querySelectorAll<HTMLElement>("[data-argument], [data-judged]")].filter(
    (element) => element.querySelector("[data-rest]") || element.getBoundingClientRect().bottom > bottom + 1,
  );
}

function describe(unseen: HTMLElement[]): string {
  const count = unseen.filter(({ dataset }) => "argument" in dataset).length;
  const others = new Set(unseen.flatMap(({ dataset }) => dataset.judged ?? []));
  return [...(count > 0 ? [plural(count, "argument")] : []), ...others].join(" and ");
}

function showNext(box: HTMLElement): void {
  const [next] = unseenIn(box);
  const rest = next?.querySelector<HTMLElement>("[data-rest]");
  const isInReach = rest && rest.getBoundingClientRect().top < box.getBoundingClientRect().bottom;
  if (isInReach) rest.click();
  else box.scrollBy({ top: box.clientHeight * 0.8 });
  // This button may go, and the arrow keys then scroll on.
  box.focus({ preventScroll: true });
}

/** Calls `measure` whenever what a scrolling box shows may have changed, until the returned function is called. */
export function watchSight(box: HTMLElement, measure: () => void): () => void {
  const [sizes, contents] = [new ResizeObserver(measure), new MutationObserver(measure)];
  for (const element of [box, ...box.children]) sizes.observe(element);
  // Rows are placed by their style.
  contents.observe(box, { childList: true, subtree: true, attributeFilter: ["style"] });
  box.addEventListener("scroll", measure);
  return () => {
    sizes.disconnect();
    contents.disconnect();
    box.removeEventListener("scroll", measure);
  };
}

export function SightButton({ onClick, children }: { onClick(): void; children: ReactNode }): ReactNode {
  return (
    <button type="button" className="row out-of-sight" onClick={onClick}>
      <ArrowDown />
      <span>{children}</span>
    </button>
  );
}

/** The buttons are in reach before all has been read, so this says beside them how much is left. */
export function OutOfSight({ boxRef }: { boxRef: RefObject<HTMLElement | null> }): ReactNode {
  const [unseen, setUnseen] = useState("");
  useEffect(() => {
    const box = boxRef.current;
    return box ? watchSight(box, () => setUnseen(describe(unseenIn(box)))) : undefined;
  }, [boxRef]);
  if (!unseen) return null;
  return (
    <SightButton onClick={() => boxRef.current && showNext(boxRef.current)}>Not fully in sight: {unseen}</SightButton>
  );
}
