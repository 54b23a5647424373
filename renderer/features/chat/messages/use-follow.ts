import { type RefObject, useCallback, useLayoutEffect, useRef, useState } from "react";

const AT_END = 4;
const FAR_FROM_END = 80;
const REVEALS_CONTENT = "[aria-expanded], .portion-footer, .earlier-messages, .branch-switcher";
const RELEASE = "release-follow";

interface Follow {
  viewportRef: RefObject<HTMLDivElement | null>;
  isAway: boolean;
  follow(): void;
}

function distanceToEnd({ scrollHeight, scrollTop, clientHeight }: HTMLElement): number {
  return scrollHeight - scrollTop - clientHeight;
}

/** Stops following, and brings something in a message to the middle of the log. */
export function reveal(message: Element, target: Range | Element): void {
  const viewport = message.closest(".log");
  if (!viewport) return;
  if (target instanceof Range)
    target.startContainer.parentElement?.scrollIntoView({ block: "nearest", inline: "nearest" });
  const top = target.getBoundingClientRect().top - viewport.getBoundingClientRect().top;
  viewport.scrollTop += top - viewport.clientHeight / 2;
  viewport.dispatchEvent(new Event(RELEASE));
}

/**
 * Keeps the end of a growing log in view until the person scrolls up or opens something in it.
 * A new `firstId` means that content was added above; a new `returnsToEnd` resumes following.
 */
export function useFollow(firstId: string | undefined, returnsToEnd: number): Follow {
  const viewportRef = useRef<HTMLDivElement>(null);
  const position = useRef({ isFollowing: true, top: 0, height: 0 });
  const [isAway, setAway] = useState(false);

  const follow = useCallback(() => {
    const viewport = viewportRef.current;
    if (!viewport) return;
    viewport.scrollTop = viewport.scrollHeight;
    position.current = { isFollowing: true, top: viewport.scrollTop, height: viewport.scrollHeight };
    setAway(false);
  }, []);

  useLayoutEffect(() => {
    const viewport = viewportRef.current;
    if (!viewport?.firstElementChild) return;

    const measure = (): void => {
      const { isFollowing, top } = position.current;
      const distance = distanceToEnd(viewport);
      const follows = distance <= AT_END || (isFollowing && viewport.scrollTop >= top);
      position.current = { isFollowing: follows, top: viewport.scrollTop, height: viewport.scrollHeight };
      setAway(!follows && distance > FAR_FROM_END);
    };
    const release = (): void => {
      position.current = { isFollowing: false, top: viewport.scrollTop, height: viewport.scrollHeight };
      setAway(distanceToEnd(viewport) > FAR_FROM_END);
    };

    const listening = new AbortController();
    const options = { passive: true, signal: listening.signal };
    viewport.addEventListener(RELEASE, release, options);
    // A scroll event comes a frame late. One from before a release must not undo it,
    // and by the wheel's the stream would have pulled the view back.
    viewport.addEventListener("scroll", () => viewport.scrollTop !== position.current.top && measure(), options);
    viewport.addEventListener("wheel", (event) => event.deltaY < 0 && viewport.scrollTop > 0 && release(), options);
    viewport.addEventListener(
      "click",
      ({ target }) => target instanceof Element && target.closest(REVEALS_CONTENT) && release(),
      options,
    );

    const observer = new ResizeObserver(() => (position.current.isFollowing ? follow() : measure()));
    observer.observe(viewport);
    observer.observe(viewport.firstElementChild);
    return () => {
      listening.abort();
      observer.disconnect();
    };
  }, [follow]);

  useLayoutEffect(() => {
    const viewport = viewportRef.current;
    const { isFollowing, top, height } = position.current;
    if (viewport && firstId && !isFollowing) viewport.scrollTop = top + viewport.scrollHeight - height;
  }, [firstId]);

  useLayoutEffect(() => {
    if (returnsToEnd > 0) follow();
  }, [returnsToEnd, follow]);

  return { viewportRef, isAway, follow };
}
