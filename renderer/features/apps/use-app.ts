import { type RefObject, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import type { Call } from "../../../shared/call.ts";
import { messageOf } from "../../../shared/errors.ts";
import type { OpenAppView } from "../../../shared/ipc-apps.ts";
import { request } from "../../bridge/request.ts";
import { reportFailure } from "../../ui/toasts.tsx";
import type { ConsentRequest } from "./chat-requests.ts";
import { type AppHandlers, RunningApp } from "./running-app.ts";

const FIRST_HEIGHT = 160;

/** By call, so that a chat does not jump about when it is opened again. */
const lastHeights = new Map<string, number>();

export interface PendingConsent {
  /** Each request gets a bar of its own, whose button is not live at once. */
  id: string;
  asked: ConsentRequest;
  answer(agrees: boolean): void;
}

interface AppState {
  placeRef: RefObject<HTMLDivElement | null>;
  view: OpenAppView | null;
  isReady: boolean;
  canBeFullSize: boolean;
  height: number;
  pendingConsent: PendingConsent | null;
}

type Callbacks = Pick<AppHandlers, "onFullSize" | "onFailure" | "onDismiss">;

/** Runs the call's view in the element at `placeRef` for as long as the component is mounted. */
export function useApp(call: Call, isFullSize: boolean, callbacks: Callbacks): AppState {
  const placeRef = useRef<HTMLDivElement>(null);
  const running = useRef<RunningApp>(null);
  const [view, setView] = useState<OpenAppView | null>(null);
  const [readiness, setReadiness] = useState({ isReady: false, canBeFullSize: false });
  const [height, setHeight] = useState(lastHeights.get(call.id) ?? FIRST_HEIGHT);
  const [pendingConsent, setPendingConsent] = useState<PendingConsent | null>(null);

  const fail = useEffectEvent(callbacks.onFailure);
  const run = useEffectEvent((opened: OpenAppView, place: HTMLElement, closed: AbortSignal): RunningApp => {
    // A view that is being torn down has no more say in the window.
    const whileOpen =
      <Values extends unknown[]>(report: (...values: Values) => void) =>
      (...values: Values): void => {
        if (!closed.aborted) report(...values);
      };
    let isAsking = false;
    setView(opened);
    return new RunningApp(place, opened, call, {
      onFullSize: whileOpen(callbacks.onFullSize),
      onFailure: whileOpen(callbacks.onFailure),
      onDismiss: whileOpen(callbacks.onDismiss),
      onReady: (canBeFullSize) => setReadiness({ isReady: true, canBeFullSize }),
      onHeight: whileOpen((wanted: number) => {
        lastHeights.set(call.id, wanted);
        setHeight(wanted);
      }),
      async agreesTo(asked, withdrawn) {
        // One at a time, so that what the person is reading cannot be swapped under their click.
        if (isAsking) return false;
        isAsking = true;
        const { promise, resolve } = Promise.withResolvers<boolean>();
        withdrawn.addEventListener("abort", () => resolve(false));
        setPendingConsent({ id: crypto.randomUUID(), asked, answer: resolve });
        const agrees = await promise;
        isAsking = false;
        setPendingConsent(null);
        return agrees;
      },
    });
  });

  // A layout effect, because its cleanup runs while the frame is still in the page.
  useLayoutEffect(() => {
    const closing = new AbortController();
    const { signal } = closing;
    let started: RunningApp | undefined;
    const opening = request("appView.open", { callId: call.id });
    opening
      .then((opened) => {
        if (signal.aborted || !placeRef.current) return;
        started = run(opened, placeRef.current, signal);
        running.current = started;
      })
      .catch((error) => signal.aborted || fail(messageOf(error)));
    return () => {
      closing.abort();
      running.current = null;
      Promise.all([opening.catch(() => null), started?.close()])
        .then(([opened]) => opened && request("appView.close", { viewId: opened.id }))
        .catch(reportFailure);
    };
  }, [call.id]);

  useLayoutEffect(() => {
    if (view) running.current?.update(call, isFullSize);
  }, [view, call, isFullSize]);

  return { placeRef, view, ...readiness, height, pendingConsent };
}
