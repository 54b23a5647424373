import { ExternalLink, MessageSquarePlus } from "lucide-react";
import { type ReactNode, useId } from "react";
import { Button } from "../../ui/button.tsx";
import { VisibleText } from "../../ui/visible-text.tsx";
import type { OpenWish } from "./use-app.ts";

/** Not a dialog, so that a view can never take the keyboard or block the window by asking. */
export function WishBar({ wish, answer }: OpenWish): ReactNode {
  const titleId = useId();
  const isLink = wish.kind === "link";
  return (
    <fieldset className="app-wish" aria-labelledby={titleId}>
      {isLink ? <ExternalLink /> : <MessageSquarePlus />}
      <div className="app-wish-text">
        <p id={titleId} role="status">
          {isLink ? "This view wants to open " : "This view wants to add to your message"}
          {isLink && <strong>{wish.destination.place}</strong>}
        </p>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable from the keyboard */}
        <p className="app-wish-detail mono muted wrap" tabIndex={0}>
          <VisibleText text={isLink ? wish.destination.url : wish.text} />
        </p>
      </div>
      <Button onClick={() => answer(false)}>Cancel</Button>
      <Button variant="primary" className="app-wish-agree" onClick={() => answer(true)}>
        {isLink ? "Open link" : "Add"}
      </Button>
    </fieldset>
  );
}
