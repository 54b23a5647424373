import { normalizeProps, useMachine } from "@zag-js/react";
import * as toast from "@zag-js/toast";
import { X } from "lucide-react";
import { type ReactNode, useId } from "react";
import { IconButton } from "./button.tsx";
import { Callout } from "./callout.tsx";

const MOST_SHOWN = 3;
const SHORTEST_MS = 8_000;
const MS_PER_CHARACTER = 40;
const LONGEST_MS = 30_000;

// Zag's own key, Alt+T, types a character on a Mac.
const store = toast.createStore<string>({ pauseOnPageIdle: true, removeDelay: 0, hotkey: ["F8"] });

/** It takes the place of an equal one, or else of the oldest when there are too many. */
export function showToast(message: string): void {
  for (const { id, description } of store.getVisibleToasts()) if (description === message) store.remove(id);
  for (const { id } of store.getVisibleToasts().slice(MOST_SHOWN - 1)) store.remove(id);
  store.error({
    description: message,
    duration: Math.min(SHORTEST_MS + message.length * MS_PER_CHARACTER, LONGEST_MS),
  });
}

function Toast(props: toast.Props<string>): ReactNode {
  const api = toast.connect(useMachine(toast.machine, props), normalizeProps);
  return (
    <div {...api.getRootProps()} className="toast" style={undefined} role="alert">
      <Callout tone="danger">
        <span {...api.getDescriptionProps()}>{api.description}</span>
      </Callout>
      <IconButton {...api.getCloseTriggerProps()} icon={X} label="Dismiss" aria-label="Dismiss" />
    </div>
  );
}

/** The style sheet places the toasts, the newest last, so Zag's inline styles are left out. */
export function Toaster(): ReactNode {
  const service = useMachine(toast.group.machine, { id: useId(), store });
  const api = toast.group.connect(service, normalizeProps);
  const toasts = api.getToasts().map((it, index) => <Toast key={it.id} {...it} index={index} parent={service} />);
  return (
    <section {...api.getGroupProps()} className="stack" style={undefined} aria-label="Notifications">
      {toasts.toReversed()}
    </section>
  );
}
