import { ExternalLink, MessageSquarePlus } from "lucide-react";
import { type ReactNode, useId } from "react";
import { Button } from "../../ui/button.tsx";
import { VisibleText } from "../../ui/visible-text.tsx";
import type { PendingConsent } from "./use-app.ts";

/** Not a dialog, so that a view can never take the keyboard or block the window by asking. */
export function ConsentBar({ asked, answer }: PendingConsent): ReactNode {
  const titleId = useId();
  const isLink = asked.kind === "link";
  return (
    <fieldset className="app-consent" aria-labelledby={titleId}>
      {isLink ? <ExternalLink /> : <MessageSquarePlus />}
      <div className="app-consent-text">
        <p id={titleId} role="status">
          {isLink ? "This view wants to open " : "This view wants to add to your message"}
          {isLink && <strong>{asked.destination.place}</strong>}
        </p>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable from the keyboard */}
        <p className="app-consent-detail mono muted wrap" tabIndex={0}>
          <VisibleText text={isLink ? asked.destination.url : asked.text} />
        </p>
      </div>
      <Button onClick={() => answer(false)}>Cancel</Button>
      <Button variant="primary" className="app-consent-agree" onClick={() => answer(true)}>
        {isLink ? "Open link" : "Add"}
      </Button>
    </fieldset>
  );
}
